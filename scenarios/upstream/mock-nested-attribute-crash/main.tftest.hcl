mock_provider "house" {}

run "read" {}
