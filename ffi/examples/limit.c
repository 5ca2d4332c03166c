// Interns names until the table's limit refuses one.
#include <stdio.h>
#include <string.h>

#include <internlab/interner.h>

int main(void) {
    const ilab_options options = {.name_limit = 2};
    ilab_table *table;
    ilab_handle *handle;
    if (ilab_table_new(&options, &table) != ILAB_STATUS_OK) return 1;
    if (ilab_handle_new(table, &handle) != ILAB_STATUS_OK) return 1;

    const char *words[] = {"Player", "Enemy", "Player", "Door"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const ilab_result result = ilab_intern(handle, words[i], strlen(words[i]));
        if (result.status == ILAB_STATUS_OK) {
            const ilab_name name = ilab_resolve(table, result.symbol);
            printf("%.*s is %u\n", (int)name.length, name.text, (unsigned)result.symbol);
        } else {
            printf("%s: %s\n", words[i], ilab_status_message(result.status));
        }
    }

    ilab_handle_free(handle);
    ilab_table_free(table);
    return 0;
}
