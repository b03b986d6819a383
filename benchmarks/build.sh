#!/usr/bin/env bash
# Builds the sample `hello` as a project of its own from nothing, and the same program on macroquad.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/packages.sh

require_cargo
install_packages build

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR RUSTC_WRAPPER

# seconds COMMAND...
seconds() {
    local start=$EPOCHREALTIME
    "$@" >&2
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.1f", end - start }'
}

# measure NAME DEPENDENCY SOURCE LOCK
measure() (
    mkdir -p "$scratch/$1/src"
    cd "$scratch/$1"
    cp "$checkout/$3" src/main.rs
    cp "$checkout/samples/src/bin/hello/ship.png" src
    cp "$checkout/$4" Cargo.lock
    printf '[package]\nname = "hello"\nedition = "2024"\n[dependencies]\n%s\n[profile.release]\nstrip = true\n' "$2" >Cargo.toml
    cargo fetch --quiet
    cold=$(seconds cargo build --quiet --release)
    sed -i 's/400\.0/500.0/' src/main.rs
    again=$(seconds cargo build --quiet --release)
    echo "$1_cold_seconds $cold"
    echo "$1_incremental_seconds $again"
    echo "$1_binary_kib $(($(wc -c <target/release/hello) / 1024))"
    echo "$1_dependencies $(($(cargo tree --edges normal,build --prefix none | cut -d' ' -f1,2 | sort -u | wc -l) - 1))"
)

measure patchlight "patchlight = { path = '$checkout/app' }" samples/src/bin/hello/main.rs Cargo.lock
measure macroquad 'macroquad = "0.4"' benchmarks/examples/hello.rs benchmarks/Cargo.lock
