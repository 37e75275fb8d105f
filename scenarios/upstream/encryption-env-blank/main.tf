output "result" { value = "oak" }
