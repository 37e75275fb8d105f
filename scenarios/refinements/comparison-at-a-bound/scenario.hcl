description = "For 1 <= n < 10, a comparison with 1 or 10 stays unknown, though its answer is certain."
requires    = "terraform >= 1.6 || tofu"

plan "compare" {
  expect {
    output "clear_of_the_bounds" { planned = [true, true, false] }
    output "at_the_bounds" { planned = [unknown(), unknown(), unknown(), unknown(), unknown()] }
  }
}
