// oneTBB's split-ordered list, whose hits take no lock. A lost race wastes one copy of the text.
// internlab-flags: -isystem ${SRCDIR}/deps/include
// internlab-flags: -L${SRCDIR}/deps/lib -Wl,-rpath,${SRCDIR}/deps/lib -ltbb -Wl,--no-as-needed -ltbbmalloc
#include "text_arena.h"

#include <tbb/concurrent_unordered_set.h>
#include <tbb/version.h>

using namespace text_arena;

struct Tbb {
    using Slot = FastSlot;
    tbb::concurrent_unordered_set<Slot, Hash<Slot>, Equal<Slot>> set;

    uint32_t intern(const Key& key) {
        const auto found = set.find(key);
        return (found != set.end() ? found : set.insert(Slot(key)).first)->symbol;
    }

    std::optional<uint32_t> find(const Key& key) const { return find_in(set, key); }
};

INTERNLAB_PLUGIN(Interner<Tbb>, .concurrent = true, .summary = "tbb::concurrent_unordered_set over a text arena",
                 .library = "oneTBB", .version = TBB_VERSION_STRING)
