data "house_survey" "a" {}
output "rooms" { value = data.house_survey.a.rooms }
