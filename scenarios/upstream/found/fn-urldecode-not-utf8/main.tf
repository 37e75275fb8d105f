resource "terraform_data" "use" { input = urldecode("%ff") }
