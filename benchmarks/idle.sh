#!/usr/bin/env bash
# The share of a core that the sample `hello` takes in a real window while nothing moves.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/packages.sh

SECONDS_MEASURED=10

if [[ ${1-} != --with-devices ]]; then
    require_cargo
    install_packages build
    cargo build --locked --quiet --release -p patchlight-samples --bin hello --no-default-features
    exec scripts/with-devices benchmarks/idle.sh --with-devices
fi

# measure FIGURE: the time that all its threads have run, once it has settled.
measure() {
    local game before after
    "${CARGO_TARGET_DIR:-target}/release/hello" >&2 &
    game=$!
    sleep 3
    before=$(awk '{ sum += $1 } END { printf "%.0f", sum }' /proc/"$game"/task/*/schedstat)
    sleep "$SECONDS_MEASURED"
    after=$(awk '{ sum += $1 } END { printf "%.0f", sum }' /proc/"$game"/task/*/schedstat)
    kill "$game"
    wait "$game" || true
    awk -v name="$1" -v spent="$((after - before))" -v seconds="$SECONDS_MEASURED" \
        'BEGIN { printf "%s %.4f\n", name, spent / seconds / 1e9 }'
}

ALSA_CONFIG_PATH=/dev/null measure idle_window_share
measure idle_with_sound_share
