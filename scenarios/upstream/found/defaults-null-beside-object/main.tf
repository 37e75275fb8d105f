module "shelf" {
  source = "./shelf"
  board  = tomap({ spare = tomap({ a = { size = tomap({ x = 1 }) } }) })
}
output "result" { value = module.shelf.board }
