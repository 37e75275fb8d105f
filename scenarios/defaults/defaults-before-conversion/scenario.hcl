description = "Defaults go in before `any` is settled, so a default that is used can change its sibling's type."
upstream    = ["hashicorp/terraform#32454"]

apply "default-unused" {
  variables = { slots = { a = { v = 1 } } }

  expect {
    resource "corner_echo.seen" {
      applied = { value = { a = { v = 1 } }, type = "map(object({ v = number }))" }
    }
  }
}

apply "default-used" {
  variables = { slots = { a = { v = 1 }, b = {} } }

  expect {
    resource "corner_echo.seen" {
      applied = { value = { a = { v = "1" }, b = { v = "text" } }, type = "map(object({ v = string }))" }
    }
  }
}
