variable "phrase" { sensitive = true }
resource "terraform_data" "lock" { input = var.phrase }
