# Terraform 1.3.0 to 1.3.3 may fail on zclconf/go-cty#140 first, so they are skipped.
description = "An omitted object stays null, and the defaults inside it are not applied."
upstream    = ["hashicorp/terraform#32157", "hashicorp/hcl#567"]
requires    = "terraform >= 1.3.4 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = { box = { tail = null }, delta = { tail = { colour = "red", bows = 2 } } }
      type    = map(object({ tail = object({ colour = string, bows = number }) }))
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform = 1.3.4" {
    crash {}
  }
}
