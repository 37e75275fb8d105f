description = "A manifest that has not even a type at plan gets both at apply."

apply "create" {
  expect {
    resource "corner_manifest.app" {
      planned = { manifest = typed(any, unknown()), object = typed(any, unknown()) }
      applied = { "object.metadata" = { name = matching("^app-"), uid = not_null(), resourceVersion = "1" } }
    }
  }
}
