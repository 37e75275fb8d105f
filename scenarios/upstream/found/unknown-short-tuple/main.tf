resource "terraform_data" "seed" { input = [{ spare = [] }, {}] }
module "shelf" {
  source = "./shelf"
  boards = terraform_data.seed.output
}
output "result" { value = module.shelf.boards }
