#!/usr/bin/env bash
# Type-checks every crate and test for macOS, and tests the bundle that `pack` makes there. Nothing is run on a Mac.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/toolchain.sh
source scripts/lib/types.sh

install_packages build +python3

(
    use_target aarch64-apple-darwin
    check_types aarch64-apple-darwin --all-targets
)
cargo test --locked --workspace --all-features --bin patchlight pack::macos
python3 -c 'import plistlib, sys; plistlib.load(sys.stdin.buffer, fmt=plistlib.FMT_XML)' <cli/src/pack/macos/Info.plist
