resource "corner_custom_nested" "a" {
  owner = { name = "Ops" }
  rule  = [{ name = "Allow" }]
  label = { tier = { name = "Gold" } }
  route = [{ via = "0::1" }]
}
