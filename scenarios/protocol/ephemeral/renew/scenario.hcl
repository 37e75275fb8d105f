description = "An ephemeral resource that asks for it is renewed while in use. The products differ on which private state closes it."
requires    = "terraform >= 1.10 || tofu >= 1.11"

apply "create" {
  settles = false

  expect "terraform" {
    in_order {
      call "OpenEphemeralResource" { phase = "apply" }
      call "RenewEphemeralResource" { request = { private = "opened" } }
      call "CloseEphemeralResource" { request = { private = "opened" } }
    }
  }

  expect "tofu" {
    in_order {
      call "OpenEphemeralResource" { phase = "apply" }
      call "RenewEphemeralResource" { request = { private = "opened" } }
      call "CloseEphemeralResource" { request = { private = "renewed" } }
    }
  }
}
