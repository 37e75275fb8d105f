mock_provider "box" {}

run "create" {}
