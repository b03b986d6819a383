#!/usr/bin/env bash
# Times the same works in Chromium and natively, in turns, and weighs two packs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/packages.sh
source scripts/lib/web.sh

require_cargo
install_packages build run
cargo build --locked --quiet --release --manifest-path benchmarks/Cargo.toml --example native
native=${CARGO_TARGET_DIR:-benchmarks/target}/release/examples/native

prepare_packing
prepare_browsers
pack_page web/probe probe "$PAGES/probe"
for sample in hello platformer; do
    pack_page samples "$sample" "$PAGES/$sample"
    echo "${sample}_kilobytes $(($(wc -c <"$PAGES/$sample.zip") / 1000))"
done
# glibc would otherwise hand each frame's memory back to the system, which WebAssembly never does.
MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=33000000 scripts/with-devices node web/bench.js "$native"
