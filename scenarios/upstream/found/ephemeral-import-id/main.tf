variable "phrase" { ephemeral = true }

import {
  to = terraform_data.lock
  id = var.phrase
}

resource "terraform_data" "lock" {}
