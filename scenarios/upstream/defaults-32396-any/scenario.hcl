description = "A default empty list takes the element type of its sibling."
upstream    = ["hashicorp/terraform#32396", "hashicorp/terraform#32454", "hashicorp/hcl#574"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = [{ pegs = [] }, { pegs = [{ wood = "ash" }] }]
      type    = list(object({ pegs = list(map(string)) }))
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform >= 1.3.4, < 1.3.8" {
    crash {}
  }
}
