resource "terraform_data" "board" {}
