description = "An empty collection of objects with optional attributes reaches a provider with a plain element type."
upstream    = ["zclconf/go-cty#135"]

apply "send" {
  variables = { empty = { list = [], set = [], map = {} } }

  expect {
    resource "corner_echo.seen[\"list\"]" {
      applied = { value = [], type = "list(object({ n = number }))" }
    }
    resource "corner_echo.seen[\"set\"]" {
      applied = { value = [], type = "set(object({ n = number }))" }
    }
    resource "corner_echo.seen[\"map\"]" {
      applied = { value = {}, type = "map(object({ n = number }))" }
    }
  }
}
