resource "terraform_data" "beam" {}

check "level" {
  data "house_survey" "a" {}

  assert {
    condition     = data.house_survey.a.slope != ""
    error_message = "The floor has not been surveyed."
  }
}
