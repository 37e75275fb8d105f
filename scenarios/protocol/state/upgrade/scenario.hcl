description = "State of an older schema version is upgraded by the provider, stored so, and needs no change."
state       = "old.tfstate"

apply "upgrade" {
  expect {
    in_order {
      call "UpgradeResourceState" {
        request = { version = 0, raw_state = { id = "veteran", login = "veteran" } }
      }
      call "UpgradeResourceState" {
        phase   = "replan"
        request = { version = 1 }
      }
    }
    resource "corner_user.a" {
      action  = "no-op"
      applied = { id = "main/veteran", name = "veteran" }
    }
  }
}
