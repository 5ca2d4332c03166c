/* Preloaded into GNU ld, this logs each look-up in the table of global symbols. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "trace.h"

void *bfd_link_hash_lookup(void *table, const char *name, bool create, bool copy, bool follow) {
    void *(*original)(void *, const char *, bool, bool, bool);
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    trace_call(create ? "intern" : "find", name, strlen(name));
    return original(table, name, create, copy, follow);
}
