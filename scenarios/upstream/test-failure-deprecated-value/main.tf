resource "house_attic" "a" { use = "storage" }
