required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "c" {
  source    = "./modules/keyed"
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = list(string)
  value = component.c.o
}
