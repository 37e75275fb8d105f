description = "For a function that the schema lacks, OpenTofu asks the configured provider before it gives up."
requires    = "tofu >= 1.7"

plan "call" {
  expect {
    error { summary = "Function not found in provider" }
    in_order {
      call "ConfigureProvider" { request = { "config.label" = "other" } }
      call "GetFunctions" {}
    }
  }
}
