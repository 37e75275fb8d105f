resource "terraform_data" "board" { count = 2 }
