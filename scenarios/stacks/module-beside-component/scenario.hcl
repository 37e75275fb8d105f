description = "A module call and a component agree on optional attributes, and disagree on a null for a variable with a default."
requires    = "terraform >= 1.13"

plan "module" {
  config = "module"

  expect {
    output "o" { planned = json({ listener = { name = "a", port = 80 }, label = null }) }
  }
}

plan "component" {
  config = "component"

  expect {
    output "o" { planned = json({ listener = { name = "a", port = 80 }, label = "fallback" }) }
  }
}
