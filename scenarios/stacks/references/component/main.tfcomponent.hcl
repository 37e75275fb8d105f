required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "up" {
  source    = "../modules/data"
  inputs    = { x = "first" }
  providers = { terraform = provider.terraform.main }
}

component "c" {
  source = "../modules/text"
  inputs = { x = "${component.up.o}!" }
}

output "o" {
  type  = string
  value = component.c.o
}
