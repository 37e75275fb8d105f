description = "An unknown `for_each` defers its resource, and the stack converges in two rounds."

apply "converge" {
  rounds = 5

  expect {
    rounds = 2

    resource "component.c.terraform_data.many[*]" { deferred = "instance_count_unknown" }
    output "o" {
      planned = unknown()
      applied = ["a", "b"]
    }
  }
}
