resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec = {
      untyped = null
      typed   = tostring(null)
      mixed   = ["x", null]
    }
  }
}
