description = "Drift is shown though a reference goes into the value with the wrong kind of key."
upstream    = ["hashicorp/terraform#37290", "opentofu/opentofu#2988"]

row "index into object" {
  before = { a = "x" }
  after  = { a = "y" }
  panic  = "float64, not string"
}
row "name into list" {
  before = ["x"]
  after  = ["y"]
  panic  = "found invalid type within path"
}

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "content" { type = any }
  }
}

apply "create" {
  variables = { content = row.before, name = "a" }
}

plan "drifted" {
  variables = { content = row.before, name = "b" }

  provider "hashicorp/box" {
    drift "box_crate" { set = { content = row.after } }
  }

  expect {
    resource "box_crate.a" { drift = "update" }
    text { matches = containing("2 to change") }
  }

  # The renderer that has it came with 1.4. Changelog: fixed in Terraform 1.13.0 and OpenTofu 1.9.2.
  known_bug "terraform >= 1.4, < 1.13 || tofu < 1.9.2" {
    crash { message = containing(row.panic) }
    text { matches = containing("CRASH") }
  }
}
