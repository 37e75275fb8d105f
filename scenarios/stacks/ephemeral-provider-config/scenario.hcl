description = "An ephemeral variable configures a provider, may change at apply, and is stored nowhere."
variables   = { secret = "hush-at-plan" }

validate "validate" {}

apply "apply" {
  apply_variables = { secret = "hush-at-apply" }

  expect {
    resource "component.c.corner_deferred.t" { action = "create" }
    output "o" { applied = "a" }
    call "ConfigureProvider" {
      phase   = "plan"
      request = { "config.label" = "hush-at-plan" }
    }
    call "ConfigureProvider" {
      phase   = "apply"
      request = { "config.label" = "hush-at-apply" }
    }
    stored {
      plan  = all_of(containing("corner_deferred.t"), not(containing("hush")))
      state = all_of(containing("corner_deferred.t"), not(containing("hush")))
    }
  }
}
