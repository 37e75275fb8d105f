resource "terraform_data" "keel" {
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "mast" { triggers_replace = terraform_data.keel.id }
