import {
  for_each = sensitive(toset(["otter"]))
  to       = terraform_data.board[each.key]
  id       = "oak"
}
resource "terraform_data" "board" { for_each = toset(["oak"]) }
