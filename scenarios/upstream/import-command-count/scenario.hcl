description = "The import command works beside a count that follows from another resource's."
upstream    = ["hashicorp/terraform#36200"]

command "import" {
  args = ["import", "corner_thing.coop", "old"]

  known_bug {
    error { summary = "Invalid count argument" }
  }
}
