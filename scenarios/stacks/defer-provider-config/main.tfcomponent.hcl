required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
  corner    = { source = "hashicorp/corner", version = "0.1.0" }
}

provider "terraform" "main" {}

provider "corner" "main" {
  config {
    label = component.up.o
  }
}

component "up" {
  source    = "./modules/data"
  inputs    = { x = "t" }
  providers = { terraform = provider.terraform.main }
}

component "c" {
  source    = "./modules/deferrable"
  providers = { corner = provider.corner.main }
}

output "o" {
  type  = string
  value = component.c.o
}
