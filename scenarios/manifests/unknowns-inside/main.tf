resource "corner_thing" "image" {}

resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec = {
      images  = ["fixed", corner_thing.image.id]
      untyped = jsondecode("{\"id\": \"${corner_thing.image.id}\"}")
    }
  }
}
