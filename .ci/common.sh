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
export PATH=$tools/bin:$PATH

valgrind=(valgrind --quiet --error-exitcode=1 --fair-sched=yes --leak-check=full
    --show-leak-kinds=definite --errors-for-leak-kinds=definite)

# `.ci/other-targets` needs the standard library's source. If the toolchain has none (rustup's
# `rust-src`), it uses the newest compiler for which conda-forge has that.
fallback_version=1.96
fallback_rust=$tools/rust-$fallback_version
has_rust_source() { [[ -d $(rustc --print sysroot)/lib/rustlib/src ]]; }
