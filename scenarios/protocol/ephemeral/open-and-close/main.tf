ephemeral "corner_secret" "token" {
  name = "api"
}

provider "corner" {
  alias = "authorised"
  token = ephemeral.corner_secret.token.value
}

resource "corner_thing" "a" {
  provider = corner.authorised
}
