description = "element counts from the end of a tuple for a negative index."
upstream    = ["hashicorp/terraform#36376", "zclconf/go-cty#200"]
requires    = "terraform >= 1.10 || tofu >= 1.10"

plan "call" {
  expect {
    output "result" { planned = "elm" }
  }

  # x
  # Changelog: fixed in 1.10.5. The 1.11 releases were built with the older cty again.
  known_bug "terraform < 1.10.5 || terraform >= 1.11, < 1.12" {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("index out of range"))
    }
  }
}
