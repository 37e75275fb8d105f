provider "corner" {
  label = "default"
}

provider "corner" {
  alias = "other"
  label = "other"
}

resource "corner_settings" "default" {}

resource "corner_settings" "other" {
  provider = corner.other
}

module "child" {
  source    = "./child"
  providers = { corner = corner.other }
}
