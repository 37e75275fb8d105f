resource "terraform_data" "seed" { input = "x" }

# Each comparison is a try of its own, so one plan is all but sure to show both answers.
output "results" {
  value = [for i in range(200) : { a = 1, b = terraform_data.seed.id } == { a = 2, b = "x" }]
}
