description = "An ephemeral value is refused by an ordinary module variable, with its path where it has one."
variables   = { secret = "hush" }

row "whole" {
  stack   = "whole"
  summary = "Ephemeral value not allowed"
  detail  = "\"x\" does not accept ephemeral values."
}

row "in-set" {
  stack   = "in-set"
  summary = "Ephemeral value not allowed"
  detail  = "\"x\" does not accept ephemeral values."
}

row "in-list" {
  stack   = "in-list"
  summary = "Ephemeral value not allowed"
  detail  = "the value for .b[0] is not compatible"
}

row "in-map" {
  stack   = "in-map"
  summary = "Ephemeral value not allowed"
  detail  = "the value for [\"a\"] is not compatible"
}

row "beside-defaults" {
  stack   = "beside-defaults"
  summary = "Ephemeral value not allowed"
  detail  = "the value for .name is not compatible"
}

validate "validate" {
  config = row.stack

  expect {
    error {
      summary = row.summary
      detail  = containing(row.detail)
    }
  }
}

plan "plan" {
  expect {
    error {
      summary = row.summary
      detail  = containing(row.detail)
    }
  }
}
