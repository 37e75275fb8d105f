description = "A component's plan reports drift, replacements and their reasons, and an unknown variable defers a `count`."

apply "create" {
  variables = { size = 2 }
  settles   = false
}

plan "shrink" {
  variables = { size = 1 }

  expect {
    resource "component.c.corner_thing.named" {
      drift  = "update"
      action = "update"
      prior  = { name = "drifted" }
    }
    resource "component.c.corner_thing.lost" {
      drift  = "delete"
      action = "create"
    }
    resource "component.c.terraform_data.counted[0]" {
      drift         = "no-op"
      action        = "delete-then-create"
      reason        = "replace_because_cannot_update"
      replace_paths = ["triggers_replace"]
    }
    resource "component.c.terraform_data.counted[1]" {
      action = "delete"
      reason = "delete_because_count_index"
    }
  }
}

plan "unknown-size" {
  variables = { size = unknown() }

  expect {
    resource "component.c.terraform_data.counted[*]" { deferred = "instance_count_unknown" }
  }
}

apply "refresh" {
  variables = { size = 2 }
  mode      = "refresh-only"

  expect {
    resource "component.c.corner_thing.named" { applied = { name = "drifted" } }
    resource "component.c.corner_thing.lost" { absent = true }
  }
}
