terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

data "corner_settings" "passed" {}
