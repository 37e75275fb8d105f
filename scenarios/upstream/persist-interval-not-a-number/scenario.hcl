description = "A TF_STATE_PERSIST_INTERVAL that is no number does not crash an apply."
upstream    = ["opentofu/opentofu#4024"]
requires    = "terraform >= 1.4 || tofu"

command "apply" {
  args = ["apply", "-auto-approve"]
  env  = { TF_STATE_PERSIST_INTERVAL = "soon" }

  known_bug "tofu" {
    crash { message = containing("TF_STATE_PERSIST_INTERVAL") }
  }
}
