output "result" { value = cidrsubnet("10.0.0.0/8", 8, 1e100) }
