resource "terraform_data" "keel" {}
resource "terraform_data" "mast" {}
