description = "An override can give a list for a nested attribute that is a list."
upstream    = ["hashicorp/terraform#38369", "hashicorp/terraform#38947"]
requires    = "terraform >= 1.7 || tofu >= 1.11"

provider "hashicorp/house" {
  data "house_survey" {
    attribute "rooms" {
      computed = true
      nesting  = "list"
      attribute "use" { computed = true }
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  known_bug "terraform" {
    error { summary = "Failed to compute attribute" }
  }
}
