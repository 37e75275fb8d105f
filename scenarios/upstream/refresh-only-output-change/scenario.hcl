description = "A refresh-only plan that changes only an output can be applied."
upstream    = ["hashicorp/terraform#35806", "hashicorp/terraform#35812"]

apply "dawn" {
  expect {
    output "result" { applied = "dawn" }
  }
}

apply "dusk" {
  config = "step2"
  mode   = "refresh-only"

  expect {
    output "result" { applied = "dusk" }
  }

  # Measured on 1.8.5 to 1.9.8, and not on 1.7.5 or 1.10.0.
  known_bug "terraform >= 1.8, < 1.10" {
    error {
      summary = "Cannot apply non-applyable plan"
      phase   = "apply"
    }
  }
}
