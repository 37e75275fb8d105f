description = "An unknown object may be given to an attribute whose type has `any` in it."

row "typed" { place = "typed" }
row "nested" { place = "nested" }

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "typed" { type = object({ value = any }) }
    attribute "nested" {
      attribute "value" { type = any }
    }
  }
}

plan "create" {
  variables = { place = row.place }

  expect {
    resource "box_crate.a" { action = "create" }
  }

  known_bug {
    error { summary = "Provider produced invalid plan" }
  }
}
