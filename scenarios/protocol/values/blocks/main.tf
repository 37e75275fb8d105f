resource "corner_blocks" "full" {
  single {
    name = "a"
  }
  list {
    name = "b"
  }
  list {}
  set {
    name = "c"
  }
  map "key" {
    name = "d"
  }
  group {
    name = "e"
  }
}

resource "corner_blocks" "none" {}
