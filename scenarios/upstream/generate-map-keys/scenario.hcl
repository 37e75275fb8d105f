description = "Generated configuration quotes map keys that are not identifiers."
upstream    = ["hashicorp/terraform#35754", "hashicorp/terraform#35837"]

row "typed" { returned = { tags = { "a b" = "x", "c.d" = "y" } } }
row "space" { returned = { shelves = { "a b" = { name = "x" } } } }
row "dot" { returned = { shelves = { "c.d" = { name = "y" } } } }

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "tags" { type = map(string) }
    attribute "shelves" {
      nesting = "map"
      attribute "name" {}
    }
    import = row.returned
  }
}

plan "generate" {
  generate = true

  expect {
    resource "box_crate.a" {
      action  = "no-op"
      planned = row.returned
    }
    file "generated.tf" { content = matching("\"(a b|c\\.d)\" += ") }
  }

  # Only the keys of a nested attribute have it. Changelog: fixed in Terraform 1.9.7 for spaces, and 1.9.8 for the rest.
  # OpenTofu 1.11.5 still has both.
  known_bug "terraform < 1.9.7 || tofu" {
    rows = ["space"]
    error { summary = "Missing key/value separator" }
  }
  known_bug "terraform < 1.9.8 || tofu" {
    rows = ["dot"]
    error { summary = "Reference to undeclared resource" }
  }
}
