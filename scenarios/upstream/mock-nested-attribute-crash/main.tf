resource "house_survey" "a" { rooms = [{ use = "study" }] }
