description = "Each tfcoremock type is also a list resource and an action."
requires    = "terraform >= 1.14"

apply "create" {
  expect {
    action "action.tfcoremock_simple_resource.tell" { progress = [containing("made")] }
  }
}

query "find" {
  expect {
    list "list.tfcoremock_simple_resource.all" { results = [including({ identity = { id = "a" } })] }
  }
}
