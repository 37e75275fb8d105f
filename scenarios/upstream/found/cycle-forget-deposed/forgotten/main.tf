removed {
  from = terraform_data.keel

  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "mast" {
  triggers_replace = 3

  lifecycle {
    create_before_destroy = true
  }
}
