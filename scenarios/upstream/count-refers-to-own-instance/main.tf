resource "terraform_data" "board" { count = terraform_data.board[0].input }
