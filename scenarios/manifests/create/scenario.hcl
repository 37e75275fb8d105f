description = "The computed object is known at plan, but for what the server adds."
upstream    = ["hashicorp/terraform-plugin-go#133"]

apply "create" {
  expect {
    resource "corner_manifest.app" {
      action = "create"
      planned = {
        "object.metadata" = { name = "web", uid = unknown(), resourceVersion = unknown() }
        "object.spec"     = { replicas = 2 }
      }
      applied = {
        "object.metadata" = { name = "web", uid = matching("^uid-"), resourceVersion = "1" }
      }
    }
  }
}
