resource "corner_fallible" "old" {
  old_name = "x"
}

resource "corner_fallible" "new" {
  name = "x"
}

resource "corner_legacy" "a" {}
