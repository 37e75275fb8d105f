description = "A provider can be configured from one output of a module that uses it, through a local that holds the module."
upstream    = ["hashicorp/terraform-provider-kubernetes#2706"]

provider "hashicorp/radio" {
  config {
    attribute "host" {}
  }
  resource "radio_channel" {}
}

validate "check" {
  known_bug {
    error { summary = all_of(containing("Cycle:"), containing("local.fleet"), containing("module.fleet (close)")) }
  }
}
