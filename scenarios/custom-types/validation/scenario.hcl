description = "Each custom type refuses what is not its kind, on whichever node it stands."

validate "all_at_once" {
  expect {
    error { summary = matching("^Invalid (case_insensitive|ip_address|rfc3339|json) value$") }
    call "ValidateResourceConfig" {
      response = {
        diagnostics = [
          including({ attribute = "address", summary = "Invalid ip_address value" }),
          including({ attribute = "aliases", summary = "Invalid case_insensitive value" }),
          including({ attribute = "expires", summary = "Invalid rfc3339 value" }),
          including({ attribute = "name", summary = "Invalid case_insensitive value" }),
          including({ attribute = "peers", summary = "Invalid ip_address value" }),
          including({ attribute = "policy", summary = "Invalid json value" }),
          including({ attribute = "rule[1]", summary = "Invalid case_insensitive value" }),
          including({ attribute = "window", summary = "Invalid rfc3339 value" }),
        ]
      }
    }
  }
}
