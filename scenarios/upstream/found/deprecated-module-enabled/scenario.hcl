description = "Whether a module is enabled may come from a deprecated output."
upstream    = ["opentofu/opentofu#4161", "opentofu/opentofu#4162"]
requires    = "tofu >= 1.11"

plan "enable" {
  expect {
    changes { create = 1 }
  }

  # The fix is meant for OpenTofu 1.12.2.
  known_bug "tofu < 1.12.2" {
    crash { message = containing("value is marked") }
  }
}
