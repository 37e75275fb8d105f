resource "terraform_data" "seed" { input = 1 }
resource "terraform_data" "use" { input = concat(toset([[tonumber(terraform_data.seed.output)], [1]])...) }
