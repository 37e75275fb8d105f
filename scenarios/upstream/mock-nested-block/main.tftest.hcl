mock_provider "house" {
  mock_resource "house_attic" {
    defaults = {
      key = { number = "7" }
    }
  }
}

run "build" {}
