description = "An action_trigger block in a data source is an error."
upstream    = ["hashicorp/terraform#38402", "hashicorp/terraform#38448"]
requires    = "terraform >= 1.14"

provider "hashicorp/house" {
  data "house_survey" {}
}

validate "alone" {
  expect {
    error { summary = anything() }
  }

  # The fix was merged for 1.15.1.
  known_bug "terraform < 1.15.1" {
    crash { message = containing("unexpected lifecycle sub-block") }
  }
}
