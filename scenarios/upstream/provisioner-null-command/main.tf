variable "command" {
  type    = string
  default = null
}

resource "terraform_data" "board" {
  provisioner "local-exec" { command = var.command }
}
