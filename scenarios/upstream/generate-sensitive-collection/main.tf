import {
  provider = box
  to       = box_crate.a
  id       = "crate"
}

provider "box" {}
