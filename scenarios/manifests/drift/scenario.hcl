description = "A change on the server shows as drift inside the dynamic value, and is put back."

apply "create" {
  settles = false
}

apply "repair" {
  expect {
    resource "corner_manifest.app" {
      drift   = "update"
      action  = "update"
      prior   = { "object.spec.replicas" = 5 }
      applied = { "object.spec.replicas" = 2, "object.metadata.resourceVersion" = "2" }
    }
  }
}
