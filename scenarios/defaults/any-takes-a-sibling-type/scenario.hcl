description = "An empty default under `any` takes its element type from the value given beside it."
upstream    = ["hashicorp/terraform#32396", "hashicorp/terraform#32454", "hashicorp/hcl#574"]

apply "send" {
  variables = { racks = [{}, { pegs = [{ wood = "ash" }] }] }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = [{ pegs = [] }, { pegs = [{ wood = "ash" }] }]
        type  = "list(object({ pegs = list(map(string)) }))"
      }
    }
  }
}
