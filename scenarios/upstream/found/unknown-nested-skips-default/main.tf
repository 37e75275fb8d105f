resource "terraform_data" "seed" {}
module "shelf" {
  source = "./shelf"
  boards = tomap({ oak = { knot = tolist([{}])[length(terraform_data.seed.id) * 0] }, elm = { knot = {} } })
}
resource "terraform_data" "use" { input = module.shelf.boards.oak.knot.size }
