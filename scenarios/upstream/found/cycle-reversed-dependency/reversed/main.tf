resource "terraform_data" "keel" {
  triggers_replace = terraform_data.mast.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "mast" {}
