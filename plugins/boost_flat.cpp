// Boost's open-addressing set, for one thread.
// internlab-flags: -isystem ${SRCDIR}/deps/include
#include "text_arena.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <boost/version.hpp>

using namespace text_arena;

struct BoostFlat {
    using Slot = FastSlot;
    boost::unordered_flat_set<Slot, Hash<Slot>, Equal<Slot>> set;

    uint32_t intern(const Key& key) { return set.insert(key).first->symbol; }
    std::optional<uint32_t> find(const Key& key) const { return find_in(set, key); }
};

INTERNLAB_PLUGIN(Interner<BoostFlat>, .summary = "boost::unordered_flat_set over a text arena", .library = "Boost",
                 .version = BOOST_LIB_VERSION)
