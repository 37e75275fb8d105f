description = "A splat of a sensitive object validates while the object is unknown."
upstream    = ["hashicorp/terraform#34669", "hashicorp/hcl#678"]

validate "check" {
  # Measured on 1.7.5 to 1.9.8, and not on 1.5.7 or 1.10.0. It needs the refinements of 1.6.
  known_bug "terraform >= 1.6, < 1.10" {
    crash { message = containing("Value.Range on marked value") }
  }
}

apply "splat" {
  expect {
    output "result" { applied = sensitive(["plum"]) }
  }
}
