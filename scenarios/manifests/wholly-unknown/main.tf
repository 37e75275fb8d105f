resource "corner_thing" "name" {}

resource "corner_manifest" "app" {
  manifest = yamldecode("metadata: { name: app-${corner_thing.name.id} }")
}
