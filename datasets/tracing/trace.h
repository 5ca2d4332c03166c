/* Logs the calls that a single-threaded program makes to its interner, in the file $TRACE_LOG.
 * Each is a line `op length` and then the name's bytes, which `to_csv.py` makes a trace. */
#ifndef TRACE_H
#define TRACE_H

#include <stddef.h>

/* `op` is "intern", "find", "resolve", or "free" when the table removes the name. */
void trace_call(const char *op, const char *name, size_t length);

#endif
