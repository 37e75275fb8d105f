description = "A data source keeps the configured spelling too."

plan "read" {
  expect {
    output "spellings" { planned = ["0:0:0:0:0:0:0:1", "::1"] }
  }
}
