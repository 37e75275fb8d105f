resource "terraform_data" "seed" {}
resource "terraform_data" "use" { input = matchkeys(["oak"], [0], [length(terraform_data.seed.id) * 0]) }
