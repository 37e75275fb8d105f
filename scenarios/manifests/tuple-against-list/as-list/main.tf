resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    ports    = tolist([80, 443])
  }
}
