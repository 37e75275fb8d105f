description = "Configuration is generated for a type with a nested attribute that is called `id`."
upstream    = ["hashicorp/terraform#35220"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "items" {
      nesting = "list"
      attribute "id" {
        optional = true
        computed = true
      }
      attribute "name" {}
    }
    import = { items = [{ id = "item-1", name = "one" }] }
  }
}

plan "generate" {
  generate = true

  expect {
    resource "box_crate.a" {
      action  = "no-op"
      planned = { items = [{ id = "item-1", name = "one" }] }
    }
  }

  # Changelog: fixed in Terraform 1.8.4. OpenTofu: measured on 1.9.1, and not on 1.11.5.
  known_bug "terraform < 1.8.4 || tofu < 1.11.5" {
    error { summary = containing("attribute \"id\" is required") }
  }
}
