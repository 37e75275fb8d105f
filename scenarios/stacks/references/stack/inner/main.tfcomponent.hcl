variable "word" {
  type = string
}

output "o" {
  type  = string
  value = "${var.word}!"
}
