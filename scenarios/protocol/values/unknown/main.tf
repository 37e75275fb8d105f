resource "corner_refined" "later" {
  returns = { id = "a", number = 1, list = ["a"], map = { k = "a" } }
}

locals {
  later = corner_refined.later
}

resource "corner_types" "whole" {
  bool    = local.later.number == 1
  number  = local.later.number
  string  = local.later.id
  list    = local.later.list
  set     = range(local.later.number)
  map     = local.later.map
  tuple   = jsondecode("[\"${local.later.id}\", 1]")
  object  = jsondecode("{\"name\": \"${local.later.id}\", \"size\": 1}")
  dynamic = local.later.list
}

resource "corner_types" "inside" {
  list   = ["x", local.later.id]
  set    = [1, local.later.number, local.later.number]
  map    = { k = local.later.id }
  tuple  = ["x", local.later.number]
  object = { name = "x", size = local.later.number }
}
