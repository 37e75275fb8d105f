action "corner_announce" "hello" {
  config {
    messages = ["hello"]
  }
}

resource "corner_thing" "untouched" {}
