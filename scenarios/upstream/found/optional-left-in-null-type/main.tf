module "shelf" {
  source = "./shelf"
  boards = tolist([tomap({ spare = { size = "x" } }), tomap({ knot = { size = "x" } })])
}
output "result" { value = module.shelf.boards }
