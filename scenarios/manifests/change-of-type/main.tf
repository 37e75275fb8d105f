variable "port" {
  type = any
}

resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    port     = var.port
  }
}
