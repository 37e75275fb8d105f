description = "A default is converted to its attribute's type, like a given value."
upstream    = ["hashicorp/hcl#555"]

apply "send" {
  expect {
    resource "corner_echo.seen" {
      applied = {
        value = { size = 3, zones = ["a", "b"], tags = { tier = "1" } }
        type  = "object({ size = number, tags = map(string), zones = set(string) })"
      }
    }
  }
}
