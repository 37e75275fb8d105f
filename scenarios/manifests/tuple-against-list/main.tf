resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    ports    = [80, 443]
  }
}
