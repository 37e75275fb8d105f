description = "A change that a provider defers stays deferred, with the provider's reason, while the rest is applied."

apply "apply" {
  expect {
    resource "component.c.corner_deferred.now" {
      action   = "create"
      deferred = null
    }
    resource "component.c.corner_deferred.later" {
      deferred = "absent_prereq"
      absent   = true
    }
    component "component.c" { complete = false }
    output "o" { applied = "a" }

    replan {
      resource "component.c.corner_deferred.now" { action = "no-op" }
      resource "component.c.corner_deferred.later" { deferred = "absent_prereq" }
    }
  }
}
