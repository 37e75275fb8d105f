description = "A stack's output cannot have the type `any`."

validate "validate" {
  expect {
    error {
      summary = "Invalid type specification"
      detail  = containing("no automatic type inference placeholder")
      file    = "main.tfcomponent.hcl"
      line    = 2
    }
  }
}
