variable "phrase" { sensitive = true }
locals { boards = { for width in [1, 2] : var.phrase => width } }
