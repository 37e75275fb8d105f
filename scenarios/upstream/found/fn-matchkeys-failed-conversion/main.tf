output "result" { value = matchkeys([1], [["oak"]], [toset([1])]) }
