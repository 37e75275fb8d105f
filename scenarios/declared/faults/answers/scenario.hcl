description = "The engine catches an answer with a wrong, unknown or missing value, or with bytes that are no value."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" {}
    attribute "ports" { type = list(number) }
  }
}

plan "wrong" {
  provider "hashicorp/box" {
    fault "PlanResourceChange" { set = { "ports[1]" = 8 } }
  }
  expect {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("cty.NumberIntVal(8)")
    }
  }
}

plan "mistyped" {
  provider "hashicorp/box" {
    fault "PlanResourceChange" { set = { "ports[1]" = { a = 1 } } }
  }
  expect {
    error { summary = containing("number is required") }
  }
}

plan "missing" {
  provider "hashicorp/box" {
    fault "PlanResourceChange" { omit = ["name"] }
  }
  expect {
    error { summary = containing("an object with 3 attributes is required (2 given)") }
  }
}

plan "bytes" {
  provider "hashicorp/box" {
    fault "PlanResourceChange" { raw = "a1 78" }
  }
  expect {
    error { summary = containing("an object is required") }
  }
}

plan "refused" {
  provider "hashicorp/box" {
    fault "PlanResourceChange" { refuse = "out of order" }
  }
  expect {
    error { detail = containing("out of order") }
  }
}

apply "unknown" {
  provider "hashicorp/box" {
    fault "ApplyResourceChange" { set = { id = unknown() } }
  }
  expect {
    error { summary = "Provider returned invalid result object after apply" }
  }
}
