// parallel-hashmap at its fastest: each slot keeps 32 bits of its hash.
// internlab-flags: -isystem ${SRCDIR}/deps/include
#include "phmap_index.h"

INTERNLAB_PLUGIN(Interner<Phmap<FastSlot>>, .concurrent = true,
                 .summary = "phmap::parallel_flat_hash_set with 256 spin locks, over a text arena",
                 .library = "parallel-hashmap", .version = PHMAP_VERSION_TEXT)
