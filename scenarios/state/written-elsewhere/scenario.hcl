description = "A state that another release wrote needs no change, keeps its types, and can be updated and destroyed."
state       = "${row.writer}.tfstate"

row "terraform-1.5.7" { writer = "terraform-1.5.7" }
row "terraform-1.15.5" { writer = "terraform-1.15.5" }
row "tofu-1.11.5" { writer = "tofu-1.11.5" }

plan "unchanged" {
  expect {
    changes { empty = true }
    resource "corner_thing.kept" {
      prior = { "value.big" = 9007199254740993, "value.tags" = tomap({ owner = "zoë" }) }
    }
    output "ports" { type = set(number) }
  }
}

apply "rename" {
  variables = { name = "second" }

  expect {
    changes { total = 1 }
    resource "corner_thing.kept" {
      action  = "update"
      applied = { name = "second", id = same_as("unchanged") }
    }
  }
}

destroy "end" {
  expect {
    changes { delete = 3 }
  }
}
