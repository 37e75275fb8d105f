data "corner_echo" "a" {}
