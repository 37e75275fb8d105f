resource "house_attic" "a" { use = "study" }
