resource "terraform_data" "seed" { input = jsonencode(["a", "b"]) }
resource "terraform_data" "use" {
  input = nonsensitive(length(flatten([sensitive(jsondecode(terraform_data.seed.output))])))
}
