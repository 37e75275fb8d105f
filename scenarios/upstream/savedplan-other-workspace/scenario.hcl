description = "A plan saved in one workspace is refused in another."
upstream    = ["hashicorp/terraform#37954"]

command "save" {
  args = ["plan", "-out=saved"]
}

command "switch" {
  args = ["workspace", "new", "east"]
}

command "apply" {
  args = ["apply", "saved"]

  expect {
    exit_code = 1
    stderr    = containing("describes changes to the \"default\" workspace")
  }

  # Measured up to Terraform 1.14.9, and gone in 1.15.5.
  known_bug "terraform < 1.15 || tofu" {
    stdout = containing("Apply complete!")
  }
}
