#!/bin/sh
# Installs the libraries that the adapters in this folder need, into deps/ beside them.
# It needs Debian or Ubuntu, and micromamba. Afterwards: internlab run --plugin plugins
set -eu
deps=$(cd "$(dirname "$0")" && pwd)/deps
llvm=${LLVM_VERSION:-22}

# Debian 12 lacks these or has old ones: its Boost has no concurrent set.
from_conda="libboost-headers=1.91 libabseil=20260526 parallel-hashmap=2.0.0 tbb-devel=2023.1 unordered_dense=4.8.1"
from_apt="g++ llvm-$llvm-dev"

if ! command -v micromamba >/dev/null; then
    echo "install.sh needs micromamba on the PATH, to get the libraries from conda-forge" >&2
    exit 1
fi
if ! dpkg -s $from_apt >/dev/null 2>&1; then
    [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
    $as_root apt-get update -qq
    $as_root apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends $from_apt
fi
if [ "$(cat "$deps/installed" 2>/dev/null)" != "$from_conda" ]; then
    rm -rf "$deps"
    micromamba create --quiet --yes --prefix "$deps" --override-channels --channel conda-forge $from_conda
    echo "$from_conda" >"$deps/installed"
fi
ln -sfn "$("llvm-config-$llvm" --prefix)" "$deps/llvm"
echo "Installed. Enter every adapter with: internlab run --plugin $(dirname "$0")"
