description = "An error in the stream of results fails the query."
requires    = "terraform >= 1.14"

query "find" {
  expect {
    error { summary = "No such team" }
  }
}
