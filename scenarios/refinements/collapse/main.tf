resource "corner_refined" "pair" {
  not_null   = true
  min        = 7
  max        = 7
  min_length = 2
  max_length = 2
}

resource "corner_refined" "one" {
  not_null   = true
  min_length = 1
  max_length = 1
}

resource "corner_refined" "none" {
  not_null   = true
  max_length = 0
}

resource "corner_refined" "nullable" {
  min        = 7
  max        = 7
  max_length = 0
}
