module "old" { source = "./old" }
module "lamp" {
  source = "./lamp"
  lifecycle { enabled = module.old.lit }
}
