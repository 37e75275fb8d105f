run "build" {
  assert {
    condition     = terraform_data.board[0].grain == "oak"
    error_message = "The board is not oak."
  }
}
