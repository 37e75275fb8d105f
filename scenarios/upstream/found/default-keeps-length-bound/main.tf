resource "terraform_data" "seed" {}
module "shelf" {
  source = "./shelf"
  board  = { knots = tolist([true ? null : { small = 1 }])[length(terraform_data.seed.id) * 0] }
}
resource "terraform_data" "use" { input = length(module.shelf.board.knots) }
