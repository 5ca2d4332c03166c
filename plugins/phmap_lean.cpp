// parallel-hashmap at its smallest: a slot is the symbol alone.
// internlab-flags: -isystem ${SRCDIR}/deps/include
#include "phmap_index.h"

INTERNLAB_PLUGIN(Interner<Phmap<LeanSlot>>, .concurrent = true,
                 .summary = "phmap::parallel_flat_hash_set with 256 spin locks and 4-byte slots, over a text arena",
                 .library = "parallel-hashmap", .version = PHMAP_VERSION_TEXT)
