output "result" { value = transpose({ oak = null }) }
