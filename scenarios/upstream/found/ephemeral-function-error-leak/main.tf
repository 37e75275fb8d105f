variable "phrase" { ephemeral = true }
locals { number = tonumber(var.phrase) }
