resource "terraform_data" "seed" { input = jsonencode("a") }
resource "terraform_data" "use" { input = tolist([1, jsondecode(terraform_data.seed.output)]) }
