description = "The value in a saved plan wins over a TF_VAR_ variable at apply."
upstream    = ["hashicorp/terraform#36435"]

command "save" {
  args = ["plan", "-out=saved", "-var", "shade=dark"]
  env  = { TF_VAR_shade = "pale" }
}

command "apply" {
  args = ["apply", "saved"]
  env  = { TF_VAR_shade = "pale" }

  expect {
    output "result" { applied = "dark" }
  }

  # Changelog: a warning from 1.11.0 on.
  known_bug "terraform >= 1.10, < 1.11" {
    error { summary = "Can't change variable when applying a saved plan" }
  }

  # A divergence that may be intended: see opentofu/opentofu#1998, in the changelog of 1.11.0.
  known_bug "tofu >= 1.11" {
    error { summary = "Mismatch between input and plan variable value" }
  }
}
