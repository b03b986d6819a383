#!/usr/bin/env bash
# Counts the instructions of the game's thread in a frame of the sample `hello`, built with and without the inspector.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/packages.sh

require_cargo
RUN_PACKAGES+=(valgrind)
install_packages build run

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo '0 mark "window 64 36"' >"$scratch/trace.txt"

# instructions FRAMES
instructions() {
    valgrind --quiet --tool=callgrind --separate-threads=yes --callgrind-out-file="$scratch/count" \
        "${CARGO_TARGET_DIR:-target}/release/hello" --headless --replay "$scratch/trace.txt" --frames "$1" >&2
    awk '/^totals:/ { print $2 }' "$scratch/count-01"
}

# per_frame FEATURES: the difference of two runs leaves out the start.
per_frame() {
    local short long
    cargo build --locked --quiet --release -p patchlight-samples --bin hello --no-default-features --features "$1"
    short=$(instructions 100)
    long=$(instructions 5100)
    echo $(((long - short) / 5000))
}

without=$(per_frame "")
with=$(per_frame inspector)
echo "A frame takes $without instructions without the inspector, and $with with it." >&2
awk -v with="$with" -v without="$without" 'BEGIN { printf "closed_inspector_share %.4f\n", with / without - 1 }'
