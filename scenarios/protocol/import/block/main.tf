import {
  to = corner_user.a
  id = "main/first"
}

resource "corner_user" "a" {
  name  = "first"
  email = "changed@example.com"
}
