description = "Unknowns inside a manifest, with a type or without, leave their neighbours known."

apply "create" {
  expect {
    resource "corner_manifest.app" {
      planned = {
        "object.spec.images"  = ["fixed", typed(string, unknown())]
        "object.spec.untyped" = typed(any, unknown())
      }
      applied = {
        "object.spec.images[1]"  = same_as("create", "corner_thing.image", "id")
        "object.spec.untyped.id" = same_as("create", "corner_thing.image", "id")
      }
    }
  }
}
