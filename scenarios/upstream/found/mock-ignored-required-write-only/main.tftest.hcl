mock_provider "box" {}

run "create" {}

run "again" {
  command = plan
}
