description = "A component's resource is created, updated and destroyed, by the built-in provider and by a plugin."

row "built-in" {
  stack   = "built-in"
  planned = unknown()
}

row "plugin" {
  stack   = "plugin"
  planned = "hello"
}

validate "validate" {
  config = row.stack
}

apply "create" {
  variables = { word = "hello" }

  expect {
    rows = ["built-in"]

    resource "component.c.terraform_data.d" {
      action  = "create"
      planned = { id = unknown() }
    }
    output "o" {
      planned = row.planned
      applied = "hello"
    }
  }

  expect {
    rows = ["plugin"]

    resource "component.c.corner_thing.t" {
      action  = "create"
      planned = { id = unknown() }
    }
    output "o" {
      planned = row.planned
      applied = "hello"
    }
  }
}

apply "update" {
  variables = { word = "again" }

  expect {
    rows = ["built-in"]

    resource "component.c.terraform_data.d" {
      action  = "update"
      applied = { id = same_as("create") }
    }
    output "o" { applied = "again" }
  }

  expect {
    rows = ["plugin"]

    resource "component.c.corner_thing.t" {
      action  = "update"
      applied = { id = same_as("create") }
    }
    output "o" { applied = "again" }
  }
}

destroy "destroy" {
  expect {
    rows = ["built-in"]

    resource "component.c.terraform_data.d" {
      action = "delete"
      absent = true
    }
    component "component.c" { absent = true }
    output "o" { absent = true }
  }

  expect {
    rows = ["plugin"]

    resource "component.c.corner_thing.t" {
      action = "delete"
      absent = true
    }
    component "component.c" { absent = true }
    output "o" { absent = true }
  }
}
