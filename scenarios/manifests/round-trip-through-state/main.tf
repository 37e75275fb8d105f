resource "corner_manifest" "app" {
  manifest = {
    metadata = { name = "web" }
    spec = {
      set   = toset(["b", "a"])
      map   = tomap({ a = 1 })
      empty = slice(tolist([true]), 0, 0)
      exact = 9007199254740993

      # In state, a dynamic value is wrapped in an object with these very keys.
      lookalike = { value = "x", type = "string" }
    }
  }
}
