description = "An identity of an older version is upgraded before the refresh."
requires    = "terraform >= 1.12 || tofu >= 1.12"
state       = "old.tfstate"

plan "upgrade" {
  expect {
    in_order {
      call "UpgradeResourceIdentity" {
        request = { version = 0, raw_identity = { path = "main/veteran" } }
      }
      call "ReadResource" {
        request = { current_identity = { team = "main", name = "veteran" } }
      }
    }
    resource "corner_user.a" { action = "no-op" }
  }
}
