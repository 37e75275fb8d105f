description = "A null inside a dynamic value keeps its type, or its lack of one, through plan and state."

apply "create" {
  expect {
    resource "corner_manifest.app" {
      applied = {
        "object.spec" = typed(
          object({ untyped = any, typed = string, mixed = tuple([string, any]) }),
          { untyped = null, typed = null, mixed = ["x", null] },
        )
      }
    }
  }
}
