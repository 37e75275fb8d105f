description = "tfcoremock fails for the ids that it is told, and with use_only_state keeps no files."

apply "create" {
  variables = { fail = "create" }
  expect {
    error {
      summary = "failed to create resource"
      detail  = "forced failure"
    }
  }
}

apply "works" {
  expect {
    file "terraform.resource/a.json" { absent = true }
  }
}

plan "read" {
  variables = { fail = "read" }
  expect {
    error { summary = "failed to read resource" }
  }
}

apply "update" {
  variables = { fail = "update" }
  expect {
    error { summary = "failed to update resource" }
  }
}

destroy "delete" {
  variables = { fail = "delete" }
  expect {
    error { summary = "failed to delete resource" }
  }
}
