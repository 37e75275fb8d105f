locals {
  values = {
    full = {
      bool  = true, number = -1.5, string = "a", list = ["b", "a", "b"], set = [2, 1, 2], map = { "a b" = 1 }
      tuple = ["a", "1"], object = { name = "a", size = 1 }, dynamic = [1, "a"]
    }
    empty = {
      bool  = false, number = 0, string = "", list = [], set = [], map = {}
      tuple = [null, null], object = { name = null, size = null }, dynamic = {}
    }
  }
}

resource "corner_types" "a" {
  for_each = local.values

  bool    = each.value.bool
  number  = each.value.number
  string  = each.value.string
  list    = each.value.list
  set     = each.value.set
  map     = each.value.map
  tuple   = each.value.tuple
  object  = each.value.object
  dynamic = each.value.dynamic
}

resource "corner_types" "null" {}

data "corner_types" "a" {
  set = [2, 1, 2]
  map = {}
}
