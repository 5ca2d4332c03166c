/* A chained hash table in C, with one malloc for each name. The symbol is the entry's address. */
#include <stdlib.h>

#include <internlab.h>

typedef struct entry {
    struct entry *next;
    size_t size;
    char text[];
} entry;

typedef struct chained {
    entry *buckets[1 << 14];
} chained;

typedef const entry *chained_symbol;

static chained *chained_create(void) { return calloc(1, sizeof(chained)); }

static void chained_destroy(chained *table) {
    for (size_t bucket = 0; bucket < 1 << 14; bucket++)
        for (entry *at = table->buckets[bucket], *next; at; at = next) {
            next = at->next;
            free(at);
        }
    free(table);
}

/* The link that points to the name's entry, or the null one at the end of its chain. */
static entry **link_to(chained *table, const char *text, size_t size) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)text[i]) * 16777619;
    entry **link = &table->buckets[hash >> 18];
    while (*link && ((*link)->size != size || memcmp((*link)->text, text, size))) link = &(*link)->next;
    return link;
}

static chained_symbol chained_intern(chained *table, const char *text, size_t size) {
    entry **link = link_to(table, text, size);
    if (!*link) {
        *link = calloc(1, sizeof(entry) + size);
        (*link)->size = size;
        memcpy((*link)->text, text, size);
    }
    return *link;
}

static bool chained_find(chained *table, const char *text, size_t size, chained_symbol *symbol) {
    return (*symbol = *link_to(table, text, size)) != NULL;
}

static const char *chained_resolve(chained *table, chained_symbol symbol, size_t *size) {
    (void)table;
    *size = symbol->size;
    return symbol->text;
}

INTERNLAB_PLUGIN(chained, .summary = "chains of malloc blocks")
