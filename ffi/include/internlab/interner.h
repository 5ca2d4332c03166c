// internlab's concurrent string interner, for C. README.md is the guide.
//
// - A name is any bytes: it may hold zeros, and needs no terminator.
// - A pointer may be null where its length or count is 0. Any other null pointer gives
//   ILAB_STATUS_NULL_POINTER, unless the function says otherwise.
// - No function unwinds. If the system has no memory left, the process aborts.

#ifndef INTERNLAB_INTERNER_H
#define INTERNLAB_INTERNER_H

// Generated from ffi/src by `cbindgen -q ffi --output ffi/include/internlab/interner.h`. Do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. After an error the table and its handles still work.
enum ilab_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Success.
  ILAB_STATUS_OK = 0,
  // The table has no such name or symbol.
  ILAB_STATUS_NOT_FOUND = 1,
  // A pointer that is needed is null.
  ILAB_STATUS_NULL_POINTER = 2,
  // A length, range, offset or option is out of range.
  ILAB_STATUS_OUT_OF_RANGE = 3,
  // A new name would pass the table's limit on names.
  ILAB_STATUS_OUT_OF_SYMBOLS = 4,
  // A new name would pass the table's limit on bytes.
  ILAB_STATUS_OUT_OF_BYTES = 5,
  // Names cannot be removed while the table has a handle.
  ILAB_STATUS_HANDLES_ALIVE = 6,
  // A bug in this library, which is described on standard error.
  ILAB_STATUS_INTERNAL_ERROR = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ilab_status ilab_status;
#else
typedef uint32_t ilab_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One thread's access to a table, with a cache of recent names. It keeps the table's memory alive.
// It may move between threads, but only one may use it at a time.
typedef struct ilab_handle ilab_handle;

// A table of names. Any number of threads may use it at once, except in `ilab_retain`,
// `ilab_clear` and `ilab_table_free`.
typedef struct ilab_table ilab_table;

// A name's number in one table. Numbers start at 0 and are nearly dense, so they can index an
// array of `ilab_index_bound` elements.
typedef uint32_t ilab_symbol;

// A symbol, or the reason why there is none. It is small enough to be returned in a register.
typedef struct {
  // `ILAB_NO_SYMBOL` unless the status is `ILAB_STATUS_OK`.
  ilab_symbol symbol;
  // How the call ended.
  ilab_status status;
} ilab_result;

// `length` bytes at `text`, with no terminator.
typedef struct {
  // The first byte.
  const char *text;
  // The number of bytes.
  size_t length;
} ilab_name;

// How to make a table. A field that is 0 has no effect.
typedef struct {
  // The table takes this many names before it first resizes.
  size_t capacity;
  // A new name is refused once the table has this many.
  size_t name_limit;
  // A new name is refused if it would take the total length of all names past this.
  size_t byte_limit;
} ilab_options;

// Says whether a name is to stay in the table. It must not use the table, throw or `longjmp`.
typedef bool (*ilab_keep)(void *context, ilab_symbol symbol, ilab_name name);

// The symbol of no name.
#define ILAB_NO_SYMBOL 4294967295

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a handle on `table` and stores it in `*handle`, or stores null after an error. Keep it for
// as long as the thread interns: a new handle has an empty cache.
ilab_status ilab_handle_new(const ilab_table *table, ilab_handle **handle);

// Frees `handle`, which may be null. Its symbols stay valid.
void ilab_handle_free(ilab_handle *handle);

// The symbol of a name, which is copied into the table if it is new.
//
// # Safety
// `text` points to `length` bytes.
ilab_result ilab_intern(ilab_handle *handle, const char *text, size_t length);

// Interns the bytes of `source` from `start` up to `end`, as a lexer would. It may read the rest of
// `source`, which lets it load a short name as whole words.
//
// # Safety
// `source` points to `source_length` initialised bytes, which nothing changes during the call.
ilab_result ilab_intern_range(ilab_handle *handle,
                              const char *source,
                              size_t source_length,
                              size_t start,
                              size_t end);

// Interns `count` names and writes their symbols, in order.
//
// If a name is refused, `symbols` holds the symbols of the names before it, and
// `ILAB_NO_SYMBOL` from there on.
//
// # Safety
// `names` and `symbols` each point to `count` elements, and `symbols` overlaps nothing else.
ilab_status ilab_intern_batch(ilab_handle *handle,
                              const ilab_name *names,
                              size_t count,
                              ilab_symbol *symbols);

// As `ilab_intern_batch`, for a column in Apache Arrow's layout: name `i` is the bytes of `text`
// from `offsets[i]` up to `offsets[i + 1]`. This is the fastest way to intern many names. A bad
// offset may stop the call some names before it.
//
// # Safety
// `text` points to `text_length` initialised bytes, `offsets` to `count + 1` elements unless
// `count` is 0, and `symbols` to `count` elements that overlap nothing else.
ilab_status ilab_intern_column(ilab_handle *handle,
                               const char *text,
                               size_t text_length,
                               const uint32_t *offsets,
                               size_t count,
                               ilab_symbol *symbols);

// What `status` means, as a static string with a terminating zero.
const char *ilab_status_message(uint32_t status);

// Makes an empty table and stores it in `*table`, or stores null after an error. `options` may be
// null.
ilab_status ilab_table_new(const ilab_options *options, ilab_table **table);

// Gives up `table`, which may be null. Its memory is freed once its handles are freed too.
void ilab_table_free(ilab_table *table);

// The symbol of a name that is in the table, or else `ILAB_STATUS_NOT_FOUND`. Never inserts.
//
// # Safety
// `text` points to `length` bytes.
ilab_result ilab_find(const ilab_table *table, const char *text, size_t length);

// The name of `symbol`. Its text is null if the table is null or has no such symbol.
//
// The text has no terminator. It stays where it is until the next `ilab_retain` or `ilab_clear`,
// or until the table's memory is freed.
ilab_name ilab_resolve(const ilab_table *table, ilab_symbol symbol);

// The number of names, or 0 if `table` is null.
size_t ilab_count(const ilab_table *table);

// A number above every symbol given out so far, or 0 if `table` is null.
size_t ilab_index_bound(const ilab_table *table);

// The bytes that the table has allocated, without its handles' caches, or 0 if `table` is null.
size_t ilab_memory_bytes(const ilab_table *table);

// Calls `keep` on each name and removes those that it refuses. The other names keep their symbols,
// but their text may move. Later names reuse the memory and the symbols that were freed.
//
// Gives `ILAB_STATUS_HANDLES_ALIVE`, and removes nothing, unless every handle has been freed.
//
// # Safety
// No other thread uses the table during the call.
ilab_status ilab_retain(ilab_table *table, ilab_keep keep, void *context);

// Removes every name, on the same conditions as `ilab_retain`.
ilab_status ilab_clear(ilab_table *table);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* INTERNLAB_INTERNER_H */
