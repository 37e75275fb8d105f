run "build" {
  command = plan

  assert {
    condition     = house_attic.a.use == "study"
    error_message = "The attic is no study."
  }
}
