description = "Generated configuration quotes a first map key that is `for`."
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "tags" { type = map(string) }
    import = { tags = { "for" = "sale" } }
  }
}

apply "generate" {
  generate = true

  expect {
    resource "box_crate.a" { action = "no-op" }
  }

  known_bug {
    error { summary = "Invalid 'for' expression" }
  }
}
