description = "An unknown reaches only a parameter that allows it, and skips the call otherwise. A null that is not allowed is an error."
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "unknown" {
  expect {
    output "allowed" {
      planned = ["string: unknown({ not_null = true, prefix = \"ami-\" })"]
    }
    output "not_allowed" { planned = unknown() }
    call "CallFunction" {
      type  = "echo_string"
      count = 0
    }
  }
}

plan "null" {
  config = "null"

  expect {
    error {
      summary = "Invalid function argument"
      detail  = containing("must not be null")
    }
  }
}
