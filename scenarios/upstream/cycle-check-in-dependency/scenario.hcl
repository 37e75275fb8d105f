description = "A module can depend on another when each has a resource and a check block with a data source."
upstream    = ["opentofu/opentofu#3060"]
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/house" {
  data "house_survey" {
    attribute "slope" { computed = true }
  }
}

plan "build" {
  expect {
    changes { create = 2 }
  }

  known_bug {
    error { summary = all_of(containing("Cycle:"), containing("(execute checks)")) }
  }
}
