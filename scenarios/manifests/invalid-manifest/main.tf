resource "corner_manifest" "list" {
  manifest = ["not", "an", "object"]
}

resource "corner_manifest" "nameless" {
  manifest = { metadata = {} }
}
