resource "terraform_data" "seed" {}
module "shelf" {
  source = "./shelf"
  boards = tolist([[{}, { width = 1 }]])[length(terraform_data.seed.id) * 0]
}
resource "terraform_data" "use" { input = module.shelf.boards }
