resource "corner_manifest" "app" {
  manifest = { metadata = { name = "web" } }
}

resource "corner_thing" "by_name" {
  for_each = toset([corner_manifest.app.object.metadata.name])
}
