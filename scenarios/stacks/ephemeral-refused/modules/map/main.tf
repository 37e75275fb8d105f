variable "x" {
  type = map(string)
}

output "o" {
  value = "done"
}
