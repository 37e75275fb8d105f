terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

provider "corner" {
  alias = "other"
  label = "other"
}

output "result" {
  value = provider::corner::other::absent()
}
