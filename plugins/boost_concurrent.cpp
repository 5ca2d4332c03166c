// Boost's concurrent open-addressing set, with a lock for each group of slots.
// It reads a thread_local on every call, which the second flag makes as cheap as it is in a program.
// internlab-flags: -isystem ${SRCDIR}/deps/include -ftls-model=initial-exec
#include "text_arena.h"

#include <boost/unordered/concurrent_flat_set.hpp>
#include <boost/version.hpp>

using namespace text_arena;

struct BoostConcurrent {
    using Slot = FastSlot;
    boost::concurrent_flat_set<Slot, Hash<Slot>, Equal<Slot>> set;

    // Looking first makes a hit cheaper than insert_and_cvisit alone does.
    uint32_t intern(const Key& key) {
        uint32_t symbol = 0;
        const auto take = [&](Slot slot) { symbol = slot.symbol; };
        if (!set.cvisit(key, take)) set.insert_and_cvisit(key, take, take);
        return symbol;
    }

    // Boost's bulk visit prefetches. It reports, in order, only the names that it finds.
    void intern_batch(const Key* keys, size_t count, uint32_t* symbols) {
        uint32_t found[internlab::batch_size];
        size_t hits = 0, next = 0;
        set.cvisit(keys, keys + count, [&](Slot slot) { found[hits++] = slot.symbol; });
        for (size_t i = 0; i < count; i++) {
            const bool hit = hits == count || (next < hits && same(text_at(keys[i].base, found[next]), keys[i].name));
            symbols[i] = hit ? found[next++] : intern(keys[i]);
        }
    }

    std::optional<uint32_t> find(const Key& key) const {
        std::optional<uint32_t> symbol;
        set.cvisit(key, [&](Slot slot) { symbol = slot.symbol; });
        return symbol;
    }
};

INTERNLAB_PLUGIN(Interner<BoostConcurrent>, .concurrent = true, .summary = "boost::concurrent_flat_set over a text arena",
                 .library = "Boost", .version = BOOST_LIB_VERSION)
