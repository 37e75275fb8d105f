resource "terraform_data" "seed" { input = { a = 1 } }
resource "terraform_data" "use" { input = tolist([{ a = 2 }, terraform_data.seed.output]) }
