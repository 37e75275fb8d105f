description = "A provider that is configured with an unknown defers its resources until the second round."

apply "first-round" {
  settles = false

  expect {
    resource "component.up.terraform_data.d" { action = "create" }
    resource "component.c.corner_deferred.t" { deferred = "provider_config_unknown" }
    component "component.up" { complete = true }
    component "component.c" { complete = false }
    call "ConfigureProvider" {
      phase   = "plan"
      request = { "config.label" = unknown() }
    }
    output "o" {
      planned = "a"
      applied = null
    }
  }
}

apply "second-round" {
  expect {
    resource "component.c.corner_deferred.t" { action = "create" }
    output "o" { applied = "a" }
  }
}
