description = "Generated configuration leaves a sensitive nested object that is computed to the provider."
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "lock" {
      optional  = true
      computed  = true
      sensitive = true
      attribute "code" {}
    }
    import = { lock = { code = "sesame" } }
  }
}

apply "generate" {
  generate = true
  settles  = false

  expect {
    resource "box_crate.a" { action = "no-op" }
  }

  known_bug {
    resource "box_crate.a" { action = "update" }
  }
}
