resource "terraform_data" "seed" { input = "a" }
output "result" { value = issensitive({ a = sensitive(1) }[terraform_data.seed.output]) }
