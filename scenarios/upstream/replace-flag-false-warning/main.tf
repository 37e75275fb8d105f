resource "terraform_data" "board" {}
module "shelf" { source = "./shelf" }
