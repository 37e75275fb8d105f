resource "corner_custom_nested" "a" {
  route = [
    { via = "192.0.2.1" },
    { via = "192.0.2.1", zone = "Edge" },
    { via = "192.0.2.2", metric = 5 },
  ]
}
