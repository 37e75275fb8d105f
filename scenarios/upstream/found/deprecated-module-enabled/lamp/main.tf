resource "terraform_data" "bulb" {}
