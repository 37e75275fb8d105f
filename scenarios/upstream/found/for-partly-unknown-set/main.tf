resource "terraform_data" "seed" { input = "a" }
resource "terraform_data" "use" { input = [for v in toset(["b", terraform_data.seed.output]) : v] }
