description = "A value copied from state keeps the custom type, while one without the modifier becomes unknown."
upstream    = ["hashicorp/terraform-plugin-framework#754"]

apply "create" {
  variables = { alias = "a" }

  expect {
    resource "corner_custom.a" {
      planned = { created = unknown() }
    }
  }
}

# The remote side answers this update, and each refresh, with 2020-02-02T02:00:00Z.
apply "update" {
  variables = { alias = "b" }

  expect {
    resource "corner_custom.a" {
      action  = "update"
      planned = { created = "2020-02-02T04:00:00+02:00", remote = unknown() }
      applied = { created = "2020-02-02T04:00:00+02:00" }
    }
  }
}
