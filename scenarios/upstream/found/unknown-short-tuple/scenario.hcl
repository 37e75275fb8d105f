description = "An unknown tuple of differing objects converts to a set of objects with an optional tuple."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    output "result" { applied = [{ knots = null }] }
  }

  known_bug {
    crash { message = containing("index out of range") }
  }
}
