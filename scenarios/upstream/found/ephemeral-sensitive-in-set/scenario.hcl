description = "An ephemeral resource takes a sensitive value in a set of objects that have a computed attribute."
requires    = "terraform >= 1.10 || tofu >= 1.11"

provider "hashicorp/box" {
  ephemeral "box_pass" {
    attribute "grants" {
      nesting = "set"
      attribute "code" {}
      attribute "serial" { computed = true }
    }
  }
}

plan "open" {
  expect {
    call "OpenEphemeralResource" { type = "box_pass" }
  }

  known_bug "terraform" {
    crash { message = containing("must be unmarked first") }
  }
}
