required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

variable "word" {
  type = string
}

component "c" {
  source    = "../modules/data"
  inputs    = { x = var.word }
  providers = { terraform = provider.terraform.main }
}

output "o" {
  type  = string
  value = component.c.o
}
