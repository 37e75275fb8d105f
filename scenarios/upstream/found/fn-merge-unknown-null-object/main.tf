resource "terraform_data" "seed" {}
resource "terraform_data" "use" {
  input = merge(tolist([true ? null : { b = 1 }])[length(terraform_data.seed.id) * 0], { a = 2 })
}
