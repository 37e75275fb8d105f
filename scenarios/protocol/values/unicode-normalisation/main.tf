variable "word" {
  type = string
}

resource "corner_types" "a" {
  string  = var.word
  map     = { (var.word) = "key" }
  dynamic = toset(["e\u0301", "\u00e9", "\ufb01", "fi"])
}
