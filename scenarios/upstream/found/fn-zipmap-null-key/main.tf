output "result" { value = zipmap([null, "oak"], tolist([1, 2])) }
