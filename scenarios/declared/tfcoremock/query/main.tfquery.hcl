list "tfcoremock_simple_resource" "all" {
  provider = tfcoremock
}
