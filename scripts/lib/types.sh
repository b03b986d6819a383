# shellcheck shell=bash
# Type-checking for a platform whose C compiler is not at hand.

# check_types TARGET ARGUMENT...: lints every crate with every feature. Nothing is linked, so no C is compiled either.
# It has a folder of its own, since a real build would take the missing libraries for built.
check_types() {
    local target=$1
    shift
    env "CC_$target=true" "CXX_$target=true" "AR_$target=true" SDKROOT=/ "CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/types" \
        cargo clippy --locked --profile test --target "$target" --workspace --all-features --features sdl3-sys/no-link "$@" -- -D warnings
}
