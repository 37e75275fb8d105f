module "shelf" {
  source = "./shelf"
  board  = tomap({ title = "oak" })
}
