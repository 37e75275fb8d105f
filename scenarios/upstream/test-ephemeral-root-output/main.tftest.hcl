run "read" {}
