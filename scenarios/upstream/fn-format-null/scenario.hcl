description = "format writes a null argument as \"null\"."
upstream    = ["opentofu/opentofu#2371"]

apply "call" {
  expect {
    output "result" {
      planned = "<null>"
      applied = "<null>"
    }
  }

  # Silent: the plan has an unknown, and the apply stores null. Measured on Terraform 1.7.5 to 1.11.4, and not on
  # 1.5.7 or 1.13.5. Changelog: fixed in OpenTofu 1.10.0.
  known_bug "terraform >= 1.6, < 1.12 || tofu < 1.10" {
    output "result" {
      planned = unknown()
      applied = null
    }
    replan {
      output "result" { planned = unknown() }
    }
  }
}
