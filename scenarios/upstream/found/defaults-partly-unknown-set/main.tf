resource "terraform_data" "seed" {}
module "shelf" {
  source = "./shelf"
  boards = toset([{}, tolist([{}])[length(terraform_data.seed.id) * 0]])
}
resource "terraform_data" "use" { input = module.shelf.boards }
