description = "Strings and keys are in NFC: two spellings of é are one string, but the ligature ﬁ is not fi."

apply "composed" {
  variables = { word = "caf\u00e9" }

  expect {
    resource "corner_types.a" {
      applied = { dynamic = ["\u00e9", "\ufb01", "fi"] }
    }
  }
}

plan "decomposed" {
  config = "decomposed"

  expect {
    changes { empty = true }
  }
}
