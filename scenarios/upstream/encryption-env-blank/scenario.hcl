description = "A TF_ENCRYPTION that holds only a space is ignored."
upstream    = ["opentofu/opentofu#4262", "opentofu/opentofu#4265"]
requires    = "tofu >= 1.7"

command "plan" {
  args = ["plan"]
  env  = { TF_ENCRYPTION = " " }

  # The fix went to the branch of OpenTofu 1.12 after its first release.
  known_bug "tofu" {
    crash { message = containing("index out of range") }
  }
}
