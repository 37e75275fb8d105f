required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source    = "../modules/ephemeral-data"
  inputs    = { x = var.secret }
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = string
  value = component.c.o
}
