output "result" { value = range(-1 / 0, 1, 1 / 0) }
