description = "A declared ephemeral value reaches a declared write-only attribute, and is stored nowhere."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  ephemeral "box_key" {
    attribute "value" { computed = true }
    read = { value = "open-sesame" }
  }
  resource "box_safe" {
    attribute "key" { write_only = true }
  }
}

apply "create" {
  expect {
    resource "box_safe.a" { applied = { key = null } }
    call "ApplyResourceChange" { request = { "config.key" = "open-sesame" } }
    stored {
      plan  = not(containing("open-sesame"))
      state = not(containing("open-sesame"))
    }
  }
}
