description = "A query can write a resource and an import by identity for each result."
requires    = "terraform >= 1.14"

query "generate" {
  generate = true

  expect {
    file "generated.tf" {
      content = all_of(matching("email += \"third@example\\.com\""), matching("identity = \\{\\s+name = \"third\"\\s+team = \"other\"\\s+\\}"))
    }
  }
}
