description = "A prefix or a bound does not promise a value: null keeps both."
requires    = "terraform >= 1.6 || tofu"

apply "create" {
  expect {
    resource "corner_refined.maybe" {
      planned = { id = unknown({ not_null = false, prefix = "ami-" }), number = unknown({ not_null = false, min = 1 }) }
      applied = { id = null, number = null }
    }
  }
}
