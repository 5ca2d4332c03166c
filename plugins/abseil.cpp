// Abseil's Swiss table, for one thread.
// internlab-flags: -isystem ${SRCDIR}/deps/include
// internlab-flags: -L${SRCDIR}/deps/lib -Wl,-rpath,${SRCDIR}/deps/lib -labsl_raw_hash_set -labsl_hash
#include "text_arena.h"

#include <absl/container/flat_hash_set.h>

using namespace text_arena;

struct Abseil {
    using Slot = FastSlot;
    absl::flat_hash_set<Slot, Hash<Slot>, Equal<Slot>> set;

    uint32_t intern(const Key& key) {
        return set.lazy_emplace(key, [&](const auto& make) { make(key); })->symbol;
    }

    std::optional<uint32_t> find(const Key& key) const { return find_in(set, key); }
};

INTERNLAB_PLUGIN(Interner<Abseil>, .summary = "absl::flat_hash_set over a text arena", .library = "Abseil",
                 .version = INTERNLAB_TEXT(ABSL_LTS_RELEASE_VERSION))
