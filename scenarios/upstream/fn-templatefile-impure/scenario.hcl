description = "A template that calls uuid applies when it is rendered in a resource argument."
upstream    = ["hashicorp/terraform#37807", "hashicorp/terraform#37001"]
requires    = "terraform >= 1.4 || tofu"

apply "render" {
  settles = false # each plan renders another UUID

  expect {
    output "result" { applied = 37 }
  }

  # Measured from 1.13.5, whose changelog lists a fix. That fix covers a call in a local, but not this one.
  known_bug "terraform >= 1.13" {
    error {
      summary = "Error in function call"
      phase   = "apply"
      detail  = containing("inconsistent result")
    }
  }
}
