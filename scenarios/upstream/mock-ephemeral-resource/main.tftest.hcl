mock_provider "house" {}

run "build" {}
