description = "A write-only value that comes back from a move is refused."
requires    = "terraform >= 1.11 || tofu >= 1.11"

apply "create" {}

plan "move" {
  config = "moved"

  provider "hashicorp/corner" {
    fault "MoveResourceState" {
      set = { password = "plain" }
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }
}
