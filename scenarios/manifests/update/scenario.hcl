description = "An update keeps the uid known, and makes only the resource version unknown."

apply "create" {
  variables = { replicas = 1 }
}

apply "scale" {
  variables = { replicas = 3 }

  expect {
    resource "corner_manifest.app" {
      action = "update"
      planned = {
        "object.metadata.uid"             = same_as("create")
        "object.metadata.resourceVersion" = unknown()
      }
      applied = { "object.metadata.resourceVersion" = "2", "object.spec.replicas" = 3 }
    }
  }
}
