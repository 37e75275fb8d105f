description = "`plantimestamp()` is known at plan and the same in stack and module; `timestamp()` waits for apply."

validate "validate" {}

apply "apply" {
  settles = false

  expect {
    output "agreed" {
      planned = { through_input = true, in_module = true, recent = true }
      applied = { through_input = true, in_module = true, recent = true }
    }
    output "length" {
      planned = unknown({ not_null = true })
      applied = "20"
    }
  }
}
