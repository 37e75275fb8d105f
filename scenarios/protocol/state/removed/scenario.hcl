description = "A removed block forgets an object, and the provider is never asked to delete it."
requires    = "terraform >= 1.7 || tofu >= 1.10"

apply "create" {}

apply "forget" {
  config = "removed"

  expect {
    resource "corner_thing.a" {
      action = "forget"
      absent = true
    }
    call "ApplyResourceChange" { count = 0 }
  }
}
