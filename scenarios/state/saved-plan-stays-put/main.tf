output "made" { value = true }
