required_providers {
  corner = { source = "hashicorp/corner", version = "0.1.0" }
}

variable "secret" {
  type      = string
  ephemeral = true
}

provider "corner" "main" {
  config {
    label = var.secret
  }
}

component "c" {
  source    = "./modules/deferrable"
  providers = { corner = provider.corner.main }
}

output "o" {
  type  = string
  value = component.c.o
}
