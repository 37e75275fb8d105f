description = "An ephemeral resource is opened and closed in each phase, around its use, and is stored nowhere."
requires    = "terraform >= 1.10 || tofu >= 1.11"

apply "create" {
  expect {
    call "ValidateEphemeralResourceConfig" {}
    in_order {
      call "OpenEphemeralResource" { phase = "plan" }
      call "CloseEphemeralResource" { phase = "plan" }

      call "OpenEphemeralResource" { phase = "apply" }
      call "ConfigureProvider" {
        phase   = "apply"
        request = { "config.token" = "secret-of-api" }
      }
      call "ApplyResourceChange" {}
      call "CloseEphemeralResource" {
        phase   = "apply"
        request = { private = "opened" }
      }
    }
    call "RenewEphemeralResource" { count = 0 }
    stored {
      plan  = not(containing("secret-of-api"))
      state = not(containing("secret-of-api"))
    }
  }
}
