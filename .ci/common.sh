# Shared by the scripts of this folder, which run from the repository's root.

export CARGO_INCREMENTAL=0

# Prints a command with the seconds since the first script began, and runs it.
export CI_START=${CI_START:-$EPOCHSECONDS}
step() {
    printf '\n== [%ds] %s\n' $((EPOCHSECONDS - CI_START)) "$*"
    "$@"
}

# Where `.ci/install` puts what it does not get from Debian.
tools=$PWD/target/tools
oldest_version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' strategies/Cargo.toml)
oldest_rust=$tools/rust-$oldest_version
downloaded_rust_source=$tools/rust-src
export PATH=$tools/bin:$PATH

valgrind=(valgrind --quiet --error-exitcode=1 --fair-sched=yes --leak-check=full
    --show-leak-kinds=definite --errors-for-leak-kinds=definite)

# The standard library's source: the toolchain's own, or else where `.ci/install` puts it.
rust_source() {
    local root
    root=$(rustc --print sysroot)
    [[ -d $root/lib/rustlib/src ]] || root=$downloaded_rust_source
    echo "$root/lib/rustlib/src/rust/library"
}
