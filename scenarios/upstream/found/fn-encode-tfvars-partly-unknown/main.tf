terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
resource "terraform_data" "seed" { input = 1 }
resource "terraform_data" "use" { input = provider::terraform::encode_tfvars({ oak = terraform_data.seed.output }) }
