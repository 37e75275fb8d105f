variable "phrase" {
  ephemeral = true
  default   = "marmalade"
}
resource "terraform_data" "board" {}
