description = "Configuration is generated for a type with a sensitive collection."
upstream    = ["hashicorp/terraform#34992", "hashicorp/terraform#34996"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "keys" {
      type      = list(string)
      sensitive = true
    }
    attribute "locks" {
      nesting   = "list"
      sensitive = true
      attribute "code" {}
    }
    import = { keys = ["sesame"], locks = [{ code = "sesame" }] }
  }
}

plan "generate" {
  generate = true

  expect {
    file "generated.tf" { content = all_of(matching("keys += null +# sensitive"), not(containing("sesame"))) }
  }

  # Changelog: broken in 1.8.0 and fixed in 1.8.1. No release that was measured has it.
  known_bug "terraform = 1.8.0" {
    crash { phase = "plan" }
  }
}
