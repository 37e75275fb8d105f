module "part" {
  source = "./takes"
  login  = { password = sensitive(1234) }
}

module "whole" {
  source = "./takes"
  login  = sensitive({ password = 1234 })
}
