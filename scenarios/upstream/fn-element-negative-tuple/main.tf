output "result" { value = element(["oak", "elm"], -1) }
