description = "A tuple and a list of the same elements are different values, so swapping them is an update."

apply "tuple" {
  expect {
    resource "corner_manifest.app" {
      applied = { "object.ports" = typed(tuple([number, number]), [80, 443]) }
    }
  }
}

apply "list" {
  config = "as-list"

  expect {
    resource "corner_manifest.app" {
      action  = "update"
      applied = { "object.ports" = typed(list(number), [80, 443]) }
    }
  }
}
