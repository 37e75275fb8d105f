resource "terraform_data" "seed" { input = [] }
output "result" { value = setunion([[]], [terraform_data.seed.output]) }
