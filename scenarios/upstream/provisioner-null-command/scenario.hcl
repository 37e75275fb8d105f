description = "A provisioner whose command is null is an error."
upstream    = ["opentofu/opentofu#3783"]
requires    = "terraform >= 1.4 || tofu"
allow       = ["provisioners"]

apply "create" {
  expect {
    error { summary = anything() }
  }

  # Changelog: fixed in OpenTofu 1.12.0.
  known_bug "terraform || tofu < 1.12" {
    crash { message = containing("value is null") }
  }
}
