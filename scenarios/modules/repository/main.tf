terraform {
  required_providers {
    box = { source = "hashicorp/box" }
  }

  provider_meta "box" {
    module_name = "crates"
  }
}

variable "names" {
  type    = set(string)
  default = []
}

resource "box_crate" "each" {
  for_each = var.names
  name     = upper(each.key)
}

output "labels" {
  value = [for crate in box_crate.each : crate.name]
}
