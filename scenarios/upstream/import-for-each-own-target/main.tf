import {
  for_each = terraform_data.board
  to       = terraform_data.board[each.key]
  id       = each.key
}

resource "terraform_data" "board" { for_each = toset(["oak"]) }
