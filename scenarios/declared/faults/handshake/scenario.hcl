description = "An engine reports a provider that prints a wrong handshake, or none."

row "text" {
  line = "hello"
  said = "Unrecognized remote plugin message: hello"
}
row "protocol" {
  line = "1|4|unix|/nowhere|grpc|"
  said = "API version with plugin"
}
row "silence" {
  line = null
  said = "Unrecognized remote plugin message"
}

plan "spoilt" {
  rows = ["text", "protocol"]

  provider "hashicorp/corner" {
    fault "Handshake" { line = row.line }
  }
  expect {
    crash { message = containing(row.said) }
  }
}

plan "dead" {
  rows = ["silence"]

  provider "hashicorp/corner" {
    fault "Handshake" { die = true }
  }
  expect {
    crash { message = containing(row.said) }
  }
}
