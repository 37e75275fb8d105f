resource "box_crate" "a" {
  code = "marigold"
}

resource "terraform_data" "copy" {
  input = box_crate.a
}
