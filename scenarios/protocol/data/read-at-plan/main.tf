data "corner_echo" "a" {
  value = toset([1])
}

output "type" {
  value = data.corner_echo.a.type
}
