resource "box_crate" "a" {
  name = "two"
  code = sensitive("sesame")

  lifecycle {
    ignore_changes = [code]
  }
}
