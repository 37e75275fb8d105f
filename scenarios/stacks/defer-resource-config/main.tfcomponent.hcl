required_providers {
  corner = { source = "hashicorp/corner", version = "0.1.0" }
}

provider "corner" "main" {}

component "c" {
  source    = "./modules/undecided"
  providers = { corner = provider.corner.main }
}
