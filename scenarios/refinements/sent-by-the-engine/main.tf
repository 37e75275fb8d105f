resource "corner_refined" "plain" {}

resource "corner_refined" "template" {
  input = "ami-${corner_refined.plain.id}"
}

resource "corner_refined" "trimmed" {
  input = "hi${corner_refined.plain.id}"
}

resource "corner_refined" "length" {
  input = length(corner_refined.plain.list)
}
