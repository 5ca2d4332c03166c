// parallel-hashmap's sharded set: 256 shards, each behind a spin lock on a cache line of its own.
#pragma once

#include "text_arena.h"

#include <parallel_hashmap/phmap.h>
#include <tbb/spin_mutex.h>

#define PHMAP_VERSION_TEXT INTERNLAB_TEXT(PHMAP_VERSION_MAJOR.PHMAP_VERSION_MINOR.PHMAP_VERSION_PATCH)

using namespace text_arena;

template <class SlotType>
struct Phmap {
    using Slot = SlotType;
    struct alignas(64) Lock : tbb::spin_mutex {};
    phmap::parallel_flat_hash_set<Slot, Hash<Slot>, Equal<Slot>, std::allocator<Slot>, 8, Lock> set;

    uint32_t intern(const Key& key) {
        uint32_t symbol = 0;
        set.lazy_emplace_l(
            key, [&](Slot slot) { symbol = slot.symbol; },
            [&](const auto& make) {
                const Slot slot(key);
                symbol = slot.symbol;
                make(slot);
            });
        return symbol;
    }

    std::optional<uint32_t> find(const Key& key) const {
        std::optional<uint32_t> symbol;
        set.if_contains(key, [&](Slot slot) { symbol = slot.symbol; });
        return symbol;
    }
};
