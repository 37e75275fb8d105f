description = "State of a newer schema version is refused without asking the provider."
state       = "newer.tfstate"

plan "downgrade" {
  expect {
    error { summary = "Resource instance managed by newer provider version" }
    call "UpgradeResourceState" { count = 0 }
  }
}
