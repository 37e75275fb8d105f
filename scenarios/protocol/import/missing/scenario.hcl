description = "Importing what does not exist gives the provider's error, and nothing is stored."

import "nobody" {
  address = "corner_user.a"
  id      = "main/nobody"
  method  = "command"

  expect {
    error { summary = "No such user" }
    resource "corner_user.a" { absent = true }
  }
}
