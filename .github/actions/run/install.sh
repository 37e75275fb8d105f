#!/usr/bin/env bash
# install.sh PREFIX [REPOSITORY_URL]
#
# Puts the tfcorner of this revision into PREFIX/bin: the released binaries if they were built from this very source
# and run on this machine, and otherwise a new build.
set -euo pipefail
prefix=$1 repository=${2:-}
cd "$(dirname "$0")/../../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case $(uname -sm) in
  "Linux x86_64") target=x86_64-unknown-linux-gnu ;;
  "Linux aarch64") target=aarch64-unknown-linux-gnu ;;
  "Darwin x86_64") target=x86_64-apple-darwin ;;
  "Darwin arm64") target=aarch64-apple-darwin ;;
  *) target=unknown ;;
esac
archive=tfcorner-$target.tar.gz
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

download() {
  curl --fail --silent --location --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$scratch/$1" "$repository/releases/download/v$version/$1"
}

if [ -n "$repository" ] && download source-digest.txt &&
  [ "$(cat "$scratch/source-digest.txt")" = "$(make -s source-digest)" ] &&
  download "$archive.sha256" && download "$archive"; then
  if [ "$(shasum -a 256 < "$scratch/$archive" | cut -d ' ' -f 1)" != "$(cut -d ' ' -f 1 "$scratch/$archive.sha256")" ]; then
    echo "::error::$archive of v$version does not have its published checksum; nothing was installed"
    exit 1
  fi
  tar -xzf "$scratch/$archive" -C "$scratch" tfcorner terraform-provider-corner
  # It does not start where the C library is older than the one that it was built with.
  if "$scratch/tfcorner" --version; then
    mkdir -p "$prefix/bin"
    mv "$scratch/tfcorner" "$scratch/terraform-provider-corner" "$prefix/bin"
    exit
  fi
fi

echo "No released binary fits this revision and this machine, so tfcorner is built."
# Not through `make install`, which a caller's PROFILE would steer.
rust=$(make -s rust-version)
rustup toolchain install "$rust" --profile minimal --no-self-update
cargo "+$rust" install --locked --force --profile release --path runner --root "$prefix"
