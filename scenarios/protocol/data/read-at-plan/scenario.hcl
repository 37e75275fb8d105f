description = "A data source with a known configuration is validated and read once, at plan."

apply "read" {
  expect {
    output "type" { planned = "set(number)" }
    call "ValidateDataResourceConfig" { type = "corner_echo" }
    call "ReadDataSource" {
      phase = "plan"
      count = 1
    }
    call "ReadDataSource" {
      phase = "apply"
      count = 0
    }
  }
}
