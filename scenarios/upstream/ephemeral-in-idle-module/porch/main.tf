ephemeral "house_key" "a" {}
