variable "replicas" {
  type = number
}

resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec     = { replicas = var.replicas }
  }
}
