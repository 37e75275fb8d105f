run "build" {}
