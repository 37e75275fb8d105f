description = "A default has the attribute's custom type: its remote spelling makes no diff."

apply "create" {
  expect {
    resource "corner_custom.a" {
      planned = { address = "2001:DB8:0:0:0:0:0:1" }
      applied = { address = "2001:DB8:0:0:0:0:0:1", "remote.address" = "2001:db8::1" }
    }
  }
}
