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

# `.ci/other-targets` needs the standard library's source and other targets, and cannot count on
# rustup for them. So it uses the newest compiler for which conda-forge has them.
cross_version=1.96
cross_rust=$tools/rust-$cross_version
checked_targets=(x86_64-pc-windows-msvc aarch64-apple-darwin wasm32-unknown-unknown)
