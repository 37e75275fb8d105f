resource "terraform_data" "heirloom" {}
