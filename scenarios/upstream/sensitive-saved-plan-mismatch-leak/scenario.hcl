description = "A sensitive variable that differs from the saved plan is refused without printing either value."
upstream    = ["hashicorp/terraform#37582"]

command "save" {
  args = ["plan", "-out=saved", "-var", "phrase=marmalade"]
}

command "apply" {
  args = ["apply", "-var", "phrase=chutney", "saved"]

  expect {
    exit_code = 1
    stdout    = not(matching("marmalade|chutney"))
    stderr    = all_of(containing("variable"), not(matching("marmalade|chutney")))
  }

  # Before 1.10 any -var was refused with a saved plan. Changelog: fixed in 1.13.2.
  known_bug "terraform >= 1.10, < 1.13.2" {
    exit_code = 1
    stderr    = all_of(containing("marmalade"), containing("chutney"))
  }
}
