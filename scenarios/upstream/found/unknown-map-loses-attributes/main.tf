resource "terraform_data" "seed" { input = tomap({ width = 1 }) }
module "shelf" {
  source = "./shelf"
  board  = terraform_data.seed.output
}
output "result" { value = module.shelf.size }
