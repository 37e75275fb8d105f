resource "terraform_data" "mast" {
  lifecycle {
    create_before_destroy = true
  }
}
