required_providers {
  corner = { source = "hashicorp/corner", version = "0.1.0" }
}

provider "corner" "main" {}

variable "word" {
  type = string
}

component "c" {
  source    = "../modules/thing"
  inputs    = { x = var.word }
  providers = { corner = provider.corner.main }
}

output "o" {
  type  = string
  value = component.c.o
}
