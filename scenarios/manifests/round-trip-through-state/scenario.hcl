description = "State is JSON, yet sets, maps, empty lists and long numbers come back from it as they went in."

apply "create" {
  expect {
    call "ReadResource" {
      phase = "replan"
      request = {
        "current_state.object.spec" = {
          set       = typed(set(string), ["a", "b"])
          map       = typed(map(number), { a = 1 })
          empty     = typed(list(bool), [])
          exact     = 9007199254740993
          lookalike = { value = "x", type = "string" }
        }
      }
    }
  }
}
