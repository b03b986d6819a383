#!/usr/bin/env bash
# Packs samples and the probe, and plays them in Chromium and Firefox. `--types` only lints and type-checks.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/web.sh

prepare_node
npm --prefix web run --silent lint

(
    install_packages build "${LUA_PACKAGES[@]}"
    use_target wasm32-unknown-unknown
    clang-22 --analyze -o /dev/null -Wall -Wextra -Werror --target=wasm32-wasip1 -mexception-handling cli/src/pack/web/setjmp.c
    # Lua's build script compiles it even for a type check.
    CC_wasm32_unknown_unknown=clang-22 AR_wasm32_unknown_unknown=llvm-ar \
        CFLAGS_wasm32_unknown_unknown="--target=wasm32-wasi -D_WASI_EMULATED_PROCESS_CLOCKS -I$PWD/cli/src/pack/web" \
        cargo clippy --locked --target-dir "${CARGO_TARGET_DIR:-target}/types" --target wasm32-unknown-unknown \
        -p patchlight-samples -p patchlight-probe --bins -- -D warnings
)
if [[ ${1-} == --types ]]; then
    exit
fi

prepare_packing
prepare_browsers
for sample in hello synth platformer online particles; do
    pack_page samples "$sample" "$PAGES/$sample"
done
pack_page web/probe probe "$PAGES/probe"
scripts/with-devices node --test --test-concurrency=1 --test-reporter=spec web/tests/*.test.js
