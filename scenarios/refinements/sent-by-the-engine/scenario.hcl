description = "The engine refines unknowns itself, and the provider sees that."
upstream    = ["hashicorp/terraform-plugin-framework#869"]

plan "receive" {
  expect {
    warning {
      address = "corner_refined.template"
      detail  = "unknown({ not_null = true, prefix = \"ami-\" })"
    }
    warning {
      address = "corner_refined.trimmed"
      detail  = "unknown({ not_null = true, prefix = \"h\" })"
    }
    warning {
      address = "corner_refined.length"
      detail  = containing("min = 0")
    }
  }

  expect "terraform < 1.6" {
    warning {
      address = "corner_refined.template"
      detail  = "unknown()"
    }
  }
}
