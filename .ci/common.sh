# Shared by the scripts of this folder, which run from the repository's root.

export CARGO_INCREMENTAL=0

# Prints a command with the seconds since the first script began, and runs it.
export CI_START=${CI_START:-$EPOCHSECONDS}
step() {
    printf '\n== [%ds] %s\n' $((EPOCHSECONDS - CI_START)) "$*"
    "$@"
}

# The standard library's source: the toolchain's own, or else where `.ci/install` puts it.
downloaded_rust_source=$PWD/target/rust-src
rust_source() {
    local root
    root=$(rustc --print sysroot)
    [[ -d $root/lib/rustlib/src ]] || root=$downloaded_rust_source
    echo "$root/lib/rustlib/src/rust/library"
}
