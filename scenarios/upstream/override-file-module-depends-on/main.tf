module "lower" { source = "./floor" }
module "upper" {
  source     = "./floor"
  depends_on = [module.lower]
}
