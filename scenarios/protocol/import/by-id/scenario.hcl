description = "An object that is imported by its id equals the one that was applied."

apply "create" {}

import "command" {
  address = "corner_user.a"
  method  = "command"

  expect {
    in_order {
      call "ImportResourceState" { request = { id = "main/new" } }
      call "ReadResource" {}
    }
  }
}
