resource "terraform_data" "seed" {}
module "shelf" {
  source = "./shelf"
  boards = { oak = tolist([{}])[length(terraform_data.seed.id) * 0], elm = {} }
}
output "result" { value = module.shelf.boards }
