resource "corner_refined" "null" {
  not_null = true
  returns  = { number = null }
}

resource "corner_refined" "prefix" {
  prefix  = "ami-"
  returns = { id = "vol-1" }
}

resource "corner_refined" "low" {
  min     = 1
  returns = { number = 0 }
}

resource "corner_refined" "high" {
  max           = 10
  max_inclusive = false
  returns       = { number = 10 }
}

resource "corner_refined" "short" {
  min_length = 2
  returns    = { map = { a = "1" } }
}

resource "corner_refined" "long" {
  max_length = 1
  returns    = { list = ["a", "b"] }
}
