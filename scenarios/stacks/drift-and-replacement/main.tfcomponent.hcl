required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
  corner    = { source = "hashicorp/corner", version = "0.1.0" }
}

provider "terraform" "main" {}

provider "corner" "main" {}

variable "size" {
  type = number
}

component "c" {
  source    = "./modules/drifting"
  inputs    = { size = var.size }
  providers = { terraform = provider.terraform.main, corner = provider.corner.main }
}
