description = "A module call that has depends_on can be changed by an override file."
upstream    = ["hashicorp/terraform#32795", "hashicorp/terraform#32796"]

validate "merged" {
  # Changelog: fixed in 1.4.1.
  known_bug "terraform < 1.4.1" {
    error { summary = "Unsupported override" }
  }
}
