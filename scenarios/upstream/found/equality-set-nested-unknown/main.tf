resource "terraform_data" "seed" {}
resource "terraform_data" "use" { input = toset([[0]]) == toset([[length(terraform_data.seed.id) * 0]]) }
