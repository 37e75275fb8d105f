description = "Unlike state, a saved plan is refused by every engine but the one that made it."
requires    = "terraform < 1.6"

command "save" {
  args = ["plan", "-out=saved"]
}

command "newer" {
  engine = "terraform@1.15.5"
  args   = ["apply", "saved"]

  expect {
    exit_code = 1
    stderr    = containing("plan files cannot be transferred between different")
    output "made" { absent = true }
  }
}

command "tofu" {
  engine = "tofu@1.11.5"
  args   = ["apply", "saved"]

  expect {
    exit_code = 1
    stderr    = containing("plan files cannot be transferred between different")
    output "made" { absent = true }
  }
}

command "same" {
  args = ["apply", "saved"]

  expect {
    output "made" { applied = true }
  }
}
