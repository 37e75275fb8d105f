required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "c" {
  source    = "./modules/guarded"
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = string
  value = component.c.o
}
