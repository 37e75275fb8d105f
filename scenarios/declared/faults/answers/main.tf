resource "box_crate" "a" {
  name  = "a"
  ports = [80, 443]
}
