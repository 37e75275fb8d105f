module "old" { source = "./old" }
module "gate" {
  source = "./gate"
  ticket = { valid = false, reason = module.old.reason }
}
