import {
  to = box_crate.a
  id = "crate"
}

provider "box" {}
