description = "Dynamic elements of a list or map are brought to one type, while blocks each keep their own."

apply "create" {
  expect {
    resource "corner_manifest.app" {
      applied = {
        items  = ["1", "two"]
        extras = { a = { size = 1 }, b = { size = 2 } }
        patch = typed(
          tuple([object({ value = number }), object({ value = tuple([string]) })]),
          [{ value = 1 }, { value = ["x"] }],
        )
      }
    }
  }
}
