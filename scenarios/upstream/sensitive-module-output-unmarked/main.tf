module "safe" { source = "./safe" }
output "result" { value = issensitive(module.safe.phrase) }
