provider "tfcoremock" {
  resource_directory = "objects"
}

resource "tfcoremock_simple_resource" "a" {
  id      = "old"
  integer = 7
}
