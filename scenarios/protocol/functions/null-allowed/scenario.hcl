description = "A null reaches a dynamic parameter that allows it, with its type if it has one."
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "call" {
  expect {
    output "typed" { planned = ["string: null"] }
    output "untyped" { planned = ["any: null"] }
  }

  # The one loses its type, and the other never makes the call.
  known_bug "tofu" {
    output "typed" { planned = ["any: null"] }
    output "untyped" { planned = unknown() }
  }
}
