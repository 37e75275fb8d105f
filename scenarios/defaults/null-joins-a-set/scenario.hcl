description = "The null that one variable made for an omitted object can join a set in another."
upstream    = ["zclconf/go-cty#141"]

apply "send" {
  expect {
    resource "module.shed.corner_echo.seen" {
      applied = {
        value = [{ colour = "red", bows = 3 }, null]
        type  = "set(object({ bows = number, colour = string }))"
      }
    }
  }
}
