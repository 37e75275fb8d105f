description = "A data source may not return an unknown."

provider "hashicorp/corner" {
  fault "ReadDataSource" {
    set = { type = unknown() }
  }
}

plan "read" {
  expect {
    error {
      summary = "Provider produced invalid object"
      detail  = containing("not wholly known")
    }
  }
}
