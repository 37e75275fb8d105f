description = "encode_tfvars waits for an unknown attribute."
requires    = "terraform >= 1.8 || tofu >= 1.10"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = "oak = 1\n" } }
  }

  known_bug "tofu" {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("cannot produce tokens for unknown value"))
    }
  }
}
