run "no_names_give_no_crates" {
  command = plan

  assert {
    condition     = length(box_crate.each) == 0
    error_message = "There is a crate."
  }
}

run "labels_are_in_upper_case" {
  variables {
    names = ["apples"]
  }

  assert {
    condition     = output.labels[0] == "APPLES"
    error_message = "The label is wrong."
  }
}
