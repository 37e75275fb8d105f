description = "A query finds managed and unmanaged objects, by a filter or up to a limit, with their state on request."
requires    = "terraform >= 1.14"

apply "create" {}

query "find" {
  expect {
    call "ValidateListResourceConfig" {}
    call "ListResource" { count = 2 }
    list "list.corner_user.team" {
      results = [
        including({ display_name = "new", identity = { team = "other", name = "new" } }),
        including({ display_name = "third", resource = including({ email = "third@example.com" }) }),
      ]
    }
    list "list.corner_user.limited" {
      results = [{ display_name = "first", identity = { team = "main", name = "first" }, resource = null }]
    }
  }
}
