output "result" { value = [yamldecode("---\n")] }
