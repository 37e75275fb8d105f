list "corner_user" "team" {
  provider = corner

  config {
    team = "other"
  }
}
