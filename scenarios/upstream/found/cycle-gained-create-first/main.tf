resource "terraform_data" "keel" {}

resource "terraform_data" "mast" {
  triggers_replace = terraform_data.keel.id
}
