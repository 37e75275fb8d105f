module "fleet" { source = "./fleet" }

# With `module.fleet.address` in the provider block there is no cycle.
locals {
  fleet = module.fleet
}

provider "radio" {
  host = local.fleet.address
}
