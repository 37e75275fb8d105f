variable "round" {}

resource "terraform_data" "keel" {
  triggers_replace = var.round

  lifecycle {
    postcondition {
      condition     = self.id != "" && (var.round == 1 || self.id == "never")
      error_message = "Stops the replacement halfway."
    }
  }
}

resource "terraform_data" "mast" {
  triggers_replace = terraform_data.keel.id

  lifecycle {
    create_before_destroy = true
  }
}
