list "corner_user" "team" {
  provider         = corner
  include_resource = true

  config {
    team = "other"
  }
}

list "corner_user" "limited" {
  provider = corner
  limit    = 1
}
