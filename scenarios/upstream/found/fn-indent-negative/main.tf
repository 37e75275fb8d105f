output "result" { value = indent(-1, "oak") }
