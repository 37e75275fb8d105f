output "result" { value = cidrsubnet("::/0", -1, 1) }
