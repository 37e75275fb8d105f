resource "terraform_data" "keel" { input = "oak" }

resource "terraform_data" "mast" {
  lifecycle {
    replace_triggered_by = [terraform_data.keel.grain]
  }
}
