resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec     = { replicas = 2 }
  }
}

resource "corner_drift" "autoscaler" {
  type   = "corner_manifest"
  target = corner_manifest.app.id
  set    = { "object.spec.replicas" = 5 }
}
