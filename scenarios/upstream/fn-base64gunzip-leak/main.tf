variable "phrase" { sensitive = true }
locals { text = base64gunzip(var.phrase) }
