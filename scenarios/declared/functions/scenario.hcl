description = "A declared function returns a fixed value or an argument, and a fault can blame an argument."
requires    = "terraform >= 1.8 || tofu"

provider "acme/box" {
  function "answer" {
    returns = list(number)
    result  = [4, 2]
  }
  function "pick" {
    parameter "value" { type = any }
    variadic "rest" { type = number }
    returns = any
    echo    = "value"
  }
}

plan "call" {
  expect {
    output "answer" { planned = tolist([4, 2]) }
    output "picked" { planned = { a = true } }
  }
}

plan "fail" {
  provider "acme/box" {
    fault "CallFunction" {
      type = "pick"
      error {
        summary = "no good"
        path    = "[0]"
      }
    }
  }

  expect {
    error {
      summary = "Invalid function argument"
      detail  = all_of(containing("\"value\" parameter"), containing("no good"))
    }
  }
}
