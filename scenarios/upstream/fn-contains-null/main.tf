output "result" { value = contains(["oak", null], null) }
