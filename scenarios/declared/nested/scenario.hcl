description = "Declared nested attributes have defaults and computed members in each nesting mode."

row "single" {
  given = { port = 80 }
  made  = { port = 80, open = true, serial = not_null() }
  mode  = "single"
}
row "list" {
  given = [{ port = 80 }]
  made  = [{ port = 80, open = true, serial = not_null() }]
  mode  = "list"
}
row "set" {
  given = [{ port = 80 }]
  made  = [{ port = 80, open = true, serial = not_null() }]
  mode  = "set"
}
row "map" {
  given = { web = { port = 80 } }
  made  = { web = { port = 80, open = true, serial = not_null() } }
  mode  = "map"
}

provider "hashicorp/corner" {
  resource "corner_box" {
    attribute "rule" {
      nesting = row.mode
      attribute "port" { type = number }
      attribute "open" {
        type    = bool
        default = true
      }
      attribute "serial" { computed = true }
    }
  }
}

apply "create" {
  variables = { rule = row.given }
  settles   = false

  expect {
    resource "corner_box.a" { applied = { rule = row.made } }
  }
}

plan "again" {
  variables = { rule = row.given }

  expect {
    changes { empty = true }
  }
}
