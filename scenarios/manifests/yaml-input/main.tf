resource "corner_manifest" "app" {
  manifest = yamldecode(file("${path.module}/service.yaml"))
}
