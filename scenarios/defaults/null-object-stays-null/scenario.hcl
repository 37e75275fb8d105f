description = "An omitted object and a null element stay null: the defaults inside them are not applied."
upstream    = ["hashicorp/terraform#32157", "hashicorp/hcl#567"]

apply "send" {
  variables = { kites = { box = {}, delta = { tail = { colour = "red" } }, lost = null } }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = { box = { tail = null }, delta = { tail = { colour = "red", bows = 2 } }, lost = null }
        type  = "map(object({ tail = object({ bows = number, colour = string }) }))"
      }
    }
  }
}
