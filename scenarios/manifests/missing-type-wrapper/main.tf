resource "corner_manifest" "app" {
  omit_type_wrapper = true

  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "settings" }
    data       = { colour = "blue" }
  }
}
