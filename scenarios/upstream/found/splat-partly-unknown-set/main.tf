resource "terraform_data" "seed" { input = "a" }
resource "terraform_data" "use" { input = toset([{ n = "b" }, { n = terraform_data.seed.output }])[*].n }
