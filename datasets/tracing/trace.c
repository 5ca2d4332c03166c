#include "trace.h"

#include <stdio.h>
#include <stdlib.h>

void trace_call(const char *op, const char *name, size_t length) {
    static FILE *file;
    if (!file && !(file = fopen(getenv("TRACE_LOG"), "wb"))) abort();
    fprintf(file, "%s %zu\n", op, length);
    fwrite(name, 1, length, file);
}
