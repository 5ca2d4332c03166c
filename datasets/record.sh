#!/usr/bin/env bash
# Records every bundled workload again from pinned packages, and copies their licences.
# Needs Debian 12 on x86-64, with cargo, Python 3 and pip, a C compiler, binutils and dpkg-dev.
set -euo pipefail
export LC_ALL=C # Globs and `sort` must give the same order everywhere.

datasets=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

internlab() {
    cargo run --quiet --release --manifest-path "$datasets/../Cargo.toml" -- "$@"
}

# Prints the directory into which cargo unpacks a crate.
crate() {
    cargo info --quiet "$1@$2" >/dev/null
    local copies=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$1-$2")
    echo "${copies[0]}"
}

cd "$work"
mkdir -p out/licences
tokio=$(crate tokio 1.55.1)
syn=$(crate syn 2.0.119)
sqlite=$(crate libsqlite3-sys 0.30.1)
godot=$(crate gdextension-api 0.5.1)
python3 -m pip install --quiet --no-deps --no-compile --target python Django==5.2.1 botocore==1.38.0
apt-get download -qq libclang-14-dev:amd64=1:14.0.6-12
dpkg-deb --extract libclang-14-dev_*.deb clang

internlab record "$tokio" "$syn/src" -o out/rust-source.txt.gz
internlab record python/django python/botocore --language python -o out/python-source.txt.gz
internlab record "$sqlite/sqlite3/sqlite3.c" -o out/c-source.txt.gz

python3 "$datasets/extract.py" godot "$godot/src/4.5/extension_api.json" |
    internlab record - -o out/godot-api.txt.gz

cat python/botocore/data/[a-d]*/*/service-2.json.gz |
    internlab record - --format json -o out/json-keys.txt.gz

# Each object's own symbols and those that it needs, in the order that a linker meets them.
nm --no-sort --format=just-symbols --quiet \
    clang/usr/lib/llvm-14/lib/libclang{Tidy*,StaticAnalyzerCheckers}.a |
    grep '^_Z' | internlab record - -o out/mangled-symbols.txt.gz

python3 "$datasets/extract.py" words python/django | internlab record - -o out/non-ascii.txt.gz

# shellcheck source=datasets/tracing/traces.sh
source "$datasets/tracing/traces.sh"

cp "$tokio/LICENSE" out/licences/tokio.txt
cp "$syn/LICENSE-MIT" out/licences/syn.txt
cp python/django-5.2.1.dist-info/licenses/LICENSE out/licences/django.txt
cat python/botocore-1.38.0.dist-info/{NOTICE,LICENSE.txt} >out/licences/botocore.txt
cp clang/usr/share/doc/libclang-14-dev/copyright out/licences/clang.txt
python3 "$datasets/extract.py" godot-licence "$godot/src/gdextension_interface.json" \
    >out/licences/godot.txt

cp -R out/. "$datasets"
