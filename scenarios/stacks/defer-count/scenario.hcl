description = "An unknown `count` defers its resource and what depends on it, and the second round creates both."

apply "first-round" {
  settles = false

  expect {
    resource "component.c.terraform_data.seed" { action = "create" }
    resource "component.c.terraform_data.many[*]" { deferred = "instance_count_unknown" }
    resource "component.c.terraform_data.after" { deferred = "deferred_prereq" }
    component "component.c" { complete = false }

    # Between rounds an output tells of what exists, not of what is configured.
    output "o" {
      planned = unknown({ not_null = true })
      applied = 0
    }
  }
}

apply "second-round" {
  expect {
    changes {
      create   = 3
      deferred = 0
    }
    component "component.c" { complete = true }
    output "o" { applied = 2 }
  }
}
