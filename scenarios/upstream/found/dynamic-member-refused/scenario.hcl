description = "tolist takes an object beside a value whose type is not yet known."
upstream    = ["hashicorp/terraform#33910", "hashicorp/terraform#26265"]
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = [{ a = 2 }, { a = 1 }] } }
  }

  known_bug {
    error {
      summary = "Invalid function argument"
      detail  = containing("cannot convert tuple to list of any single type")
    }
  }
}
