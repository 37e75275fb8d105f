variable "spec" {
  type = any
}

resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec     = var.spec
  }
}
