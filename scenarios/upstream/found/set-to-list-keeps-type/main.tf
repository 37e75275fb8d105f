resource "terraform_data" "seed" { input = 1 }
resource "terraform_data" "use" { input = sort(toset([terraform_data.seed.output, 2])) }
