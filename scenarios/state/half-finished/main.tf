resource "corner_thing" "tainted" { name = "half made" }

resource "corner_thing" "replaced" {
  name = "new"
  lifecycle { create_before_destroy = true }
}
