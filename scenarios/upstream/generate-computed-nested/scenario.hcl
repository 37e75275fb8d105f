description = "Configuration is generated for a type with a nested attribute that is computed only."
upstream    = ["opentofu/opentofu#3553"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" {}
    attribute "items" {
      nesting  = "list"
      computed = true
      attribute "serial" { computed = true }
    }
    import = { name = "found" }
  }
}

plan "generate" {
  generate = true

  expect {
    file "generated.tf" { content = all_of(matching("name += \"found\""), not(containing("items"))) }
  }

  # Changelog: fixed in OpenTofu 1.11.2. Terraform: measured on 1.5.7, and not on 1.7.5.
  known_bug "terraform < 1.7.5 || tofu < 1.11.2" {
    crash { message = containing("nil pointer dereference") }
  }
}
