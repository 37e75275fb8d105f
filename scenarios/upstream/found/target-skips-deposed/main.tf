variable "round" {}

resource "terraform_data" "keel" {
  triggers_replace = var.round

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "mast" { input = terraform_data.keel.id }
