resource "terraform_data" "seed" { input = true }
resource "terraform_data" "use" { input = "a${terraform_data.seed.output ? 0 : -0}" }
