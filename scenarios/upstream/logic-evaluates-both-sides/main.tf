variable "boards" {
  type    = list(string)
  default = null
}
output "result" { value = var.boards == null || length(var.boards) == 0 }
