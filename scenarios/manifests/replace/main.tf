variable "metadata" {
  type = any
}

resource "corner_manifest" "app" {
  manifest = { kind = "Service", metadata = var.metadata }
}
