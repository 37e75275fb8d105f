required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "c" {
  source    = "./modules/counted"
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = number
  value = component.c.o
}
