description = "A second apply with nothing to do succeeds when a module holds a check block."
upstream    = ["hashicorp/terraform#34062", "hashicorp/terraform#34067", "opentofu/opentofu#2591"]
requires    = "terraform >= 1.5 || tofu"

apply "first" {
  expect {
    check "module.dock.check.long_enough" { status = "pass" }
  }
}

command "again" {
  args = ["apply", "-auto-approve"]

  expect {
    stdout = containing("0 added, 0 changed, 0 destroyed")
  }

  # Measured on Terraform 1.5.7 and OpenTofu 1.9.1, and gone in 1.7.5 and 1.11.5.
  known_bug "terraform < 1.6 || tofu < 1.10" {
    crash { message = containing("no expansion has been registered for module.dock") }
  }
}
