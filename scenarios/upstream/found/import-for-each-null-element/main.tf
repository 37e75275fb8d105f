import {
  for_each = toset([tostring(null)])
  to       = terraform_data.board[each.key]
  id       = each.value
}

resource "terraform_data" "board" { for_each = toset(["oak"]) }
