output "result" { value = (1 / 0) % 2 }
