description = "A script reads the state and changes a file, and the next plan sees that."
allow       = ["scripts"]

apply "create" {
  files = { "name.txt" = "first" }
}

script "rename" {
  env = { ID = from("create", "corner_thing.a", "id") }
  run = <<-EOT
    grep -q "$ID" "$TFCORNER_STATE"
    printf 'after %s' "$TFCORNER_OUTPUT_name" | tee name.txt
    exit 3
  EOT

  expect {
    exit_code = 3
    stdout    = "after first"
  }
}

plan "renamed" {
  expect {
    resource "corner_thing.a" {
      action  = "update"
      planned = { name = "after first" }
    }
  }
}
