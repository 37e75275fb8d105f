variable "phrase" { sensitive = true }
locals { host = cidrhost(var.phrase, 1) }
