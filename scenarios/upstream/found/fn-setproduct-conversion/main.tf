output "result" { value = setproduct([toset([true]), [true, "a"]], ["x"]) }
