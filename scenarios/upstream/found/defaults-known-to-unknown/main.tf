module "shelf" {
  source = "./shelf"
  board  = tomap({ spare = [] })
}
resource "terraform_data" "use" { input = module.shelf.board }
