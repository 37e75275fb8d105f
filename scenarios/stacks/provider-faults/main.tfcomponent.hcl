required_providers {
  box = { source = "acme/box", version = "1.0.0" }
}

provider "box" "main" {}

component "c" {
  source    = "./modules/crate"
  providers = { box = provider.box.main }
}
