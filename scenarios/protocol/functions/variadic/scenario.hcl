description = "A variadic parameter takes none, some or an expanded list. Dynamic ones keep a type each."
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "call" {
  expect {
    output "results" {
      planned = { none = 100, some = 10, expanded = 25, dynamic = ["number: 1", "string: \"a\"", "tuple([bool]): [true]"] }
    }
  }
}
