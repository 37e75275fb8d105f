description = "Semantic equality hides no real change: one element drifts, and its neighbour keeps its spelling."

apply "create" {
  expect {
    replan {
      resource "corner_custom.a" {
        action  = "update"
        prior   = { aliases = ["One", "three"] }
        planned = { aliases = ["One", "Two"] }
      }
    }
  }
}
