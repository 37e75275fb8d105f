resource "yard_post" "sign" {
  place = "west"

  lifecycle {
    create_before_destroy = true
  }
}
