description = "A condition on the custom value decides between update and replacement: by instant, not by text."

apply "create" {
  variables = { expires = "2030-01-01T12:00:00Z" }
}

plan "later" {
  variables = { expires = "2030-01-01T11:00:00-05:00" }

  expect {
    resource "corner_custom.a" { action = "update" }
  }
}

plan "earlier" {
  variables = { expires = "2030-01-01T13:00:00+05:00" }

  expect {
    resource "corner_custom.a" {
      action        = "replace"
      replace_paths = ["expires"]
    }
  }
}
