description = "file() of a path that is both sensitive and deprecated gives the same result in plan and apply."
upstream    = ["hashicorp/terraform#39137"]
requires    = "terraform >= 1.15"

apply "read" {
  # It shows in about half of all applies.
  attempts = 24

  known_bug {
    error { detail = containing("function returned an inconsistent result") }
  }
}
