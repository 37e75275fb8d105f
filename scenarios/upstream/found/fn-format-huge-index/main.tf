output "result" { value = format("%[18446744073709551615]v") }
