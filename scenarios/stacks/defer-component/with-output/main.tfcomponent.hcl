required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "up" {
  source    = "../modules/seed"
  providers = { terraform = provider.terraform.main }
}

component "c" {
  source    = "../modules/data"
  for_each  = toset(component.up.o)
  inputs    = { x = each.key }
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = list(string)
  value = [for c in component.c : c.o]
}
