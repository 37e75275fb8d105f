module "porch" {
  source = "./porch"
  count  = 0
}
resource "terraform_data" "house" {}
