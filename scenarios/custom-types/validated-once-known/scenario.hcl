description = "An unknown passes validation at plan, and is validated when apply makes it known."

apply "late" {
  expect {
    resource "corner_custom.a" {
      planned = { address = unknown() }
    }
    error {
      summary = "Invalid ip_address value"
      phase   = "apply"
    }
  }
}
