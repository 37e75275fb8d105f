output "result" { value = merge(null, "a") }
