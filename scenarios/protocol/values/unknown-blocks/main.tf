resource "corner_refined" "later" {
  returns = { list = ["a", "b"] }
}

resource "corner_blocks" "a" {
  dynamic "list" {
    for_each = corner_refined.later.list
    content {
      name = list.value
    }
  }
  dynamic "set" {
    for_each = corner_refined.later.list
    content {
      name = set.value
    }
  }
}
