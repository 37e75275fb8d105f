resource "terraform_data" "seed" { input = {} }
output "result" { value = setproduct([{}, terraform_data.seed.output], [1]) }
