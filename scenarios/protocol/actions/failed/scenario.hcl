description = "An action that fails before a create stops that create."
requires    = "terraform >= 1.14"

apply "create" {
  expect {
    error {
      summary = "Error when invoking action"
      detail  = containing("Announcement failed")
      phase   = "apply"
    }
    resource "corner_thing.a" { absent = true }
  }
}
