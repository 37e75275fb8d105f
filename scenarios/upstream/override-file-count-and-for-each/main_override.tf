resource "terraform_data" "board" { for_each = toset(["oak"]) }
