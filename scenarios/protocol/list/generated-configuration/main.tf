terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}
