mock_provider "house" {}

override_data {
  target = data.house_survey.a
  values = { rooms = [{ use = "study" }] }
}

run "read" {}
