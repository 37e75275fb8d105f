description = "A refresh may not return an unknown, though only Terraform 1.8 and later say so."

apply "create" {}

plan "refresh" {
  provider "hashicorp/corner" {
    fault "ReadResource" {
      set = { name = unknown() }
    }
  }

  expect "terraform >= 1.8" {
    error {
      summary = "Provider produced invalid object"
      detail  = containing("contains unknown values")
    }
  }

  expect {
    call "ReadResource" {
      response = { "new_state.name" = unknown() }
    }
  }
}
