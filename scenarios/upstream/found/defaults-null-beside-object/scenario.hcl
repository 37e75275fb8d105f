description = "Defaults of any type are filled into a default map that holds a null."

plan "convert" {
  expect {
    output "result" { planned = { knots = { first = null } } }
  }

  # Filling in the defaults rebuilds the map from elements that no longer have one type.
  known_bug {
    crash { message = containing("inconsistent map element types") }
  }
}
