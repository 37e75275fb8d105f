description = "A sensitive variable is still sensitive when it comes back out of a component."

apply "apply" {
  variables = { word = "hush" }

  expect {
    output "o" {
      planned = sensitive("hush")
      applied = sensitive("hush")
    }
  }
}
