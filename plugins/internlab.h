/* Enters a C or C++ string interner in internlab:   internlab run --plugin my_table.cpp my/names
 *
 * In C++17 or later, write a class with three members:
 *
 *     struct MyTable {
 *         uint32_t intern(std::string_view name);
 *         std::optional<uint32_t> find(std::string_view name);
 *         std::string_view resolve(uint32_t symbol);
 *     };
 *     INTERNLAB_PLUGIN(MyTable)
 *
 * In C11 or later, write two types and five functions that share a prefix:
 *
 *     typedef struct my my;
 *     typedef uint32_t my_symbol;
 *     my *my_create(void);
 *     void my_destroy(my *table);
 *     my_symbol my_intern(my *table, const char *text, size_t size);
 *     bool my_find(my *table, const char *text, size_t size, my_symbol *symbol);
 *     const char *my_resolve(my *table, my_symbol symbol, size_t *size);
 *     INTERNLAB_PLUGIN(my)
 *
 * A name is UTF-8. It may be empty or hold NULs, no NUL ends it, and it is valid only during the call.
 * A symbol is an integer, a pointer or a plain struct of up to 8 bytes, and is compared by its bits.
 * The value with all bits set is reserved.
 * Options follow the table, as in INTERNLAB_PLUGIN(MyTable, .concurrent = true); see internlab_options.
 * Include this header in one source file of a plug-in. It needs GCC or Clang. docs/cpp.md has the rest.
 */
#ifndef INTERNLAB_H
#define INTERNLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Changes whenever a plug-in must be compiled again. */
#define INTERNLAB_PLUGIN_VERSION 1

/* A macro's value as a string, for `.version`. */
#define INTERNLAB_TEXT(...) INTERNLAB_QUOTE(__VA_ARGS__)
#define INTERNLAB_QUOTE(...) #__VA_ARGS__

#ifdef __cplusplus
#define INTERNLAB_OPTIONAL {}
#else
#define INTERNLAB_OPTIONAL
#endif

/* All are optional. C++ wants them in this order. */
typedef struct internlab_options {
    /* Threads may share one table. Otherwise it is timed on one thread only. */
    bool concurrent INTERNLAB_OPTIONAL;
    /* All tables share one global set of names, which lives as long as the process. */
    bool process_wide INTERNLAB_OPTIONAL;
    /* Spellings that differ only in ASCII case get equal symbols. */
    bool ignores_case INTERNLAB_OPTIONAL;
    /* The longest name that the table takes, if it has a limit. It is never given a longer one. */
    size_t max_name_bytes INTERNLAB_OPTIONAL;
    /* The design in one line, for the report. */
    const char *summary INTERNLAB_OPTIONAL;
    /* The published library that the table comes from, and its version. */
    const char *library INTERNLAB_OPTIONAL;
    const char *version INTERNLAB_OPTIONAL;
} internlab_options;

/* ==== Nothing below is for a plug-in's author. ==== */

/* ---- What internlab calls. Mirrored by src/contestants/plugin/abi.rs. ---- */

typedef struct internlab_name {
    const char *text;
    size_t size;
} internlab_name;

/* Name i is source[starts[i]] up to the line break before starts[i + 1]. A lexer looks for those line
 * breaks in `scanned`, which has no others. */
typedef struct internlab_names {
    const char *source, *scanned;
    const uint32_t *starts;
    size_t count;
} internlab_names;

enum { INTERNLAB_LEXER, INTERNLAB_DEPENDENT, INTERNLAB_LOOP };
enum { INTERNLAB_INTERN, INTERNLAB_FIND, INTERNLAB_RESOLVE, INTERNLAB_RELEASE };

/* One operation of a trace, and the position of the symbol that it uses. */
typedef struct internlab_step {
    uint32_t operation, position;
} internlab_step;

typedef struct internlab_trace {
    internlab_names names, finds;
    const internlab_step *steps;
    size_t count;
} internlab_trace;

/* Symbols cross with their bits inverted, so that 0 means none. In an array each has `symbol_bytes` bytes. */
typedef struct internlab_calls {
    size_t symbol_bytes;
    void *(*create)(void);
    void (*destroy)(void *table);
    void *(*open_handle)(void *table);
    void (*close_handle)(void *handle);
    uint64_t (*intern)(void *table, internlab_name name);
    uint64_t (*handle_intern)(void *handle, internlab_name name);
    uint64_t (*find)(void *table, internlab_name name);
    internlab_name (*resolve)(void *table, uint64_t symbol);
    void (*intern_batch)(void *handle, const internlab_name *names, size_t count, void *symbols);
    void (*intern_column)(void *handle, const char *text, const uint32_t *offsets, size_t count, void *symbols);
    void (*in_pattern[3])(void *handle, const internlab_names *names, void *symbols);
    void (*follow)(void *table, void *handle, const internlab_trace *trace, uint32_t pattern, void *symbols,
                   size_t symbol_count, void *found);
    void (*follow_held)(void *table, void *handle, const internlab_trace *trace, void *held);
    size_t (*find_first)(void *table, const internlab_names *names);
    void (*resolve_each)(void *table, const void *symbols, size_t count);
} internlab_calls;

typedef struct internlab_plugin {
    /* First in every version. */
    uint32_t version;
    const char *compiler;
    internlab_options options;
    internlab_calls table;
    /* The same calls and loops around no table, which measure what they cost themselves. */
    internlab_calls control;
} internlab_plugin;

/* ---- The author's table, in one shape for both languages. INTERNLAB_PLUGIN defines these. ---- */

/* Clang's `flatten` goes one call deep. GCC's goes all the way, but can stop short below an `always_inline`. */
#ifdef __clang__
#define INTERNLAB_INLINE static inline __attribute__((always_inline))
#else
#define INTERNLAB_INLINE static inline
#endif
#define INTERNLAB_BATCH_SIZE 64
#define INTERNLAB_NONE UINT64_MAX

static inline size_t internlab_table_symbol_bytes(void);
static inline void *internlab_table_create(void);
static inline void internlab_table_destroy(void *table);
static inline void *internlab_table_open_handle(void *table);
static inline void internlab_table_close_handle(void *handle);
static inline uint64_t internlab_table_intern(void *table, internlab_name name);
static inline uint64_t internlab_table_handle_intern(void *handle, internlab_name name);
static inline bool internlab_table_find(void *table, internlab_name name, uint64_t *symbol);
static inline internlab_name internlab_table_resolve(void *table, uint64_t symbol);
static inline bool internlab_table_has_batch(void);
static inline void internlab_table_batch(void *handle, const internlab_name *names, size_t count, uint64_t *symbols);

/* ---- One call, to the table or to the control. `control` is a constant wherever these are inlined. ---- */

/* Hides a value from the optimiser, and keeps the work that made it. */
INTERNLAB_INLINE size_t internlab_opaque(size_t value) {
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* The least that proves the text was reached. */
INTERNLAB_INLINE size_t internlab_touch(internlab_name name) {
    return name.size + (name.size ? (unsigned char)name.text[0] : 0);
}

INTERNLAB_INLINE internlab_name internlab_slice(const char *text, size_t start, size_t end) {
    const internlab_name name = {text + start, end - start};
    return name;
}

INTERNLAB_INLINE size_t internlab_symbol_bytes(bool control) {
    return control || internlab_table_symbol_bytes() <= 4 ? 4 : 8;
}

INTERNLAB_INLINE uint64_t internlab_invert(bool control, uint64_t symbol) {
    return internlab_symbol_bytes(control) == 4 ? (uint32_t)~symbol : ~symbol;
}

INTERNLAB_INLINE void internlab_store(bool control, void *symbols, size_t index, uint64_t symbol) {
    if (internlab_symbol_bytes(control) == 4) ((uint32_t *)symbols)[index] = (uint32_t)~symbol;
    else ((uint64_t *)symbols)[index] = ~symbol;
}

INTERNLAB_INLINE uint64_t internlab_load(bool control, const void *symbols, size_t index) {
    if (internlab_symbol_bytes(control) == 4) return (uint32_t) ~((const uint32_t *)symbols)[index];
    return ~((const uint64_t *)symbols)[index];
}

INTERNLAB_INLINE uint64_t internlab_intern(bool control, void *handle, internlab_name name) {
    return control ? (uint32_t)internlab_touch(name) : internlab_table_handle_intern(handle, name);
}

INTERNLAB_INLINE uint64_t internlab_find(bool control, void *table, internlab_name name) {
    uint64_t symbol = 0;
    if (!control) return internlab_table_find(table, name, &symbol) ? symbol : INTERNLAB_NONE;
    internlab_opaque(internlab_touch(name));
    return INTERNLAB_NONE;
}

INTERNLAB_INLINE internlab_name internlab_resolve(bool control, void *table, uint64_t symbol) {
    if (!control) return internlab_table_resolve(table, symbol);
    internlab_opaque((size_t)symbol);
    return internlab_slice("", 0, 0);
}

/* ---- Many names at once. These come from `names`, or else from a column. ---- */

INTERNLAB_INLINE void internlab_many(bool control, void *handle, bool is_column, const internlab_name *names,
                                     const char *text, const uint32_t *offsets, size_t count, void *symbols) {
#define INTERNLAB_NAME(i) (is_column ? internlab_slice(text, offsets[i], offsets[(i) + 1]) : names[i])
    if (control || !internlab_table_has_batch()) {
        for (size_t i = 0; i < count; i++) internlab_store(control, symbols, i, internlab_intern(control, handle, INTERNLAB_NAME(i)));
        return;
    }
    for (size_t done = 0; done < count; done += INTERNLAB_BATCH_SIZE) {
        const size_t size = count - done < INTERNLAB_BATCH_SIZE ? count - done : INTERNLAB_BATCH_SIZE;
        internlab_name batch[INTERNLAB_BATCH_SIZE];
        uint64_t answers[INTERNLAB_BATCH_SIZE];
        for (size_t i = 0; i < size; i++) batch[i] = INTERNLAB_NAME(done + i);
        internlab_table_batch(handle, batch, size, answers);
        for (size_t i = 0; i < size; i++) internlab_store(control, symbols, done + i, answers[i]);
    }
#undef INTERNLAB_NAME
}

/* ---- The timed loops of src/measure/loops.rs, step for step. Here the table can be inlined into them. ---- */

INTERNLAB_INLINE internlab_name internlab_name_at(internlab_names names, size_t index) {
    return internlab_slice(names.source, names.starts[index], (size_t)names.starts[index + 1] - 1);
}

/* Volatile, so that it stays a byte at a time. */
INTERNLAB_INLINE size_t internlab_scan_from(internlab_names names, size_t end) {
#ifdef __x86_64__
    /* The same instructions at the same alignment for every contestant, as in the Rust loops. */
    __asm__(".p2align 4\n1: incq %0\n cmpb $10, -1(%1,%0)\n jne 1b" : "+&r"(end) : "r"(names.scanned) : "cc");
    return end - 1;
#else
    while (((const volatile char *)names.scanned)[end] != '\n') end++;
    return end;
#endif
}

INTERNLAB_INLINE void internlab_branch_on(internlab_names names, size_t start, size_t end, size_t zero) {
    const unsigned char ends = (unsigned char)(names.scanned[start] ^ names.scanned[end - (end > 0)]);
    if ((ends | zero) % 4 == 0) __asm__ volatile("nop");
}

INTERNLAB_INLINE void internlab_in_loop(bool control, void *handle, internlab_names names, void *symbols) {
    for (size_t i = 0; i < names.count; i++)
        internlab_store(control, symbols, i, internlab_intern(control, handle, internlab_name_at(names, i)));
}

INTERNLAB_INLINE void internlab_in_dependent(bool control, void *handle, internlab_names names, void *symbols) {
    const size_t zero = internlab_opaque(0);
    for (size_t i = 0, wait = 0; i < names.count; i++) {
        const uint64_t symbol = internlab_intern(control, handle, internlab_name_at(names, i + wait));
        wait = symbol & zero;
        internlab_store(control, symbols, i, symbol);
    }
}

INTERNLAB_INLINE void internlab_in_lexer(bool control, void *handle, internlab_names names, void *symbols) {
    const size_t zero = internlab_opaque(0);
    for (size_t i = 0, start = names.starts[0]; i < names.count; i++) {
        const size_t end = internlab_scan_from(names, start);
        const uint64_t symbol = internlab_intern(control, handle, internlab_slice(names.source, start, end));
        internlab_branch_on(names, start, end, symbol & zero);
        internlab_store(control, symbols, i, symbol);
        start = end + 1;
    }
}

/* Appends to the `symbol_count` symbols of earlier passes. */
INTERNLAB_INLINE void internlab_follow(bool control, void *table, void *handle, internlab_trace trace, uint32_t pattern,
                                       void *symbols, size_t symbol_count, void *found) {
    const size_t zero = internlab_opaque(0);
    for (size_t i = 0, interns = 0, finds = 0, wait = 0; i < trace.count; i++) {
        if (trace.steps[i].operation == INTERNLAB_RESOLVE) {
            const uint64_t symbol = internlab_load(control, symbols, trace.steps[i].position + wait);
            const size_t word = internlab_opaque(internlab_touch(internlab_resolve(control, table, symbol)));
            if (pattern == INTERNLAB_DEPENDENT) wait = word & zero;
            continue;
        }
        const bool is_find = trace.steps[i].operation == INTERNLAB_FIND;
        const internlab_names names = is_find ? trace.finds : trace.names;
        const size_t index = is_find ? finds++ : interns++, start = names.starts[index + wait];
        const size_t end = pattern == INTERNLAB_LEXER ? internlab_scan_from(names, start) : names.starts[index + wait + 1] - 1;
        const internlab_name name = internlab_slice(names.source, start, end);
        const uint64_t symbol = is_find ? internlab_find(control, table, name) : internlab_intern(control, handle, name);
        internlab_store(control, is_find ? found : symbols, is_find ? index : symbol_count + index, symbol);
        if (pattern == INTERNLAB_LEXER) internlab_branch_on(names, start, end, symbol & zero);
        if (pattern == INTERNLAB_DEPENDENT) wait = internlab_opaque(symbol) & zero;
    }
}

INTERNLAB_INLINE void internlab_follow_held(bool control, void *table, void *handle, internlab_trace trace, void *held) {
    for (size_t i = 0; i < trace.count; i++) {
        const internlab_step *step = &trace.steps[i];
        if (step->operation == INTERNLAB_INTERN)
            internlab_store(control, held, step->position, internlab_intern(control, handle, internlab_name_at(trace.names, i)));
        else if (step->operation == INTERNLAB_FIND)
            internlab_opaque(internlab_find(control, table, internlab_name_at(trace.names, i)));
        else if (step->operation == INTERNLAB_RESOLVE)
            internlab_opaque(internlab_touch(internlab_resolve(control, table, internlab_load(control, held, step->position))));
        else internlab_store(control, held, step->position, INTERNLAB_NONE);
    }
}

/* The position of the first name that is present, or `count`. */
INTERNLAB_INLINE size_t internlab_find_first(bool control, void *table, internlab_names names) {
    size_t i = 0;
    while (i < names.count && internlab_find(control, table, internlab_name_at(names, i)) == INTERNLAB_NONE) i++;
    return i;
}

INTERNLAB_INLINE void internlab_resolve_each(bool control, void *table, const void *symbols, size_t count) {
    size_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum ^= internlab_touch(internlab_resolve(control, table, internlab_load(control, symbols, i)));
    internlab_opaque(sum);
}

/* ---- The entry points, once for the table and once for the control. ---- */

/* `flatten` inlines the table into each, as a program that calls its table in one hot loop would. */
#define INTERNLAB_ENTRY(type, name, parameters, ...) \
    __attribute__((flatten)) static type name parameters { INTERNLAB_GUARDED(__VA_ARGS__;) }

#define INTERNLAB_ENTRIES(who, control) \
    INTERNLAB_ENTRY(void *, who##_create, (void), return control ? NULL : internlab_table_create()) \
    INTERNLAB_ENTRY(void, who##_destroy, (void *table), if (!control) internlab_table_destroy(table)) \
    INTERNLAB_ENTRY(void *, who##_open_handle, (void *table), return control ? NULL : internlab_table_open_handle(table)) \
    INTERNLAB_ENTRY(void, who##_close_handle, (void *handle), if (!control) internlab_table_close_handle(handle)) \
    INTERNLAB_ENTRY(uint64_t, who##_intern, (void *table, internlab_name name), \
                    return internlab_invert(control, control ? internlab_touch(name) : internlab_table_intern(table, name))) \
    INTERNLAB_ENTRY(uint64_t, who##_handle_intern, (void *handle, internlab_name name), \
                    return internlab_invert(control, internlab_intern(control, handle, name))) \
    INTERNLAB_ENTRY(uint64_t, who##_find, (void *table, internlab_name name), \
                    return internlab_invert(control, internlab_find(control, table, name))) \
    INTERNLAB_ENTRY(internlab_name, who##_resolve, (void *table, uint64_t symbol), \
                    return internlab_resolve(control, table, internlab_invert(control, symbol))) \
    INTERNLAB_ENTRY(void, who##_intern_batch, (void *handle, const internlab_name *names, size_t count, void *symbols), \
                    internlab_many(control, handle, false, names, NULL, NULL, count, symbols)) \
    INTERNLAB_ENTRY(void, who##_intern_column, \
                    (void *handle, const char *text, const uint32_t *offsets, size_t count, void *symbols), \
                    internlab_many(control, handle, true, NULL, text, offsets, count, symbols)) \
    INTERNLAB_ENTRY(void, who##_in_lexer, (void *handle, const internlab_names *names, void *symbols), \
                    internlab_in_lexer(control, handle, *names, symbols)) \
    INTERNLAB_ENTRY(void, who##_in_dependent, (void *handle, const internlab_names *names, void *symbols), \
                    internlab_in_dependent(control, handle, *names, symbols)) \
    INTERNLAB_ENTRY(void, who##_in_loop, (void *handle, const internlab_names *names, void *symbols), \
                    internlab_in_loop(control, handle, *names, symbols)) \
    INTERNLAB_ENTRY(void, who##_follow, (void *table, void *handle, const internlab_trace *trace, uint32_t pattern, \
                                         void *symbols, size_t symbol_count, void *found), \
                    internlab_follow(control, table, handle, *trace, pattern, symbols, symbol_count, found)) \
    INTERNLAB_ENTRY(void, who##_follow_held, (void *table, void *handle, const internlab_trace *trace, void *held), \
                    internlab_follow_held(control, table, handle, *trace, held)) \
    INTERNLAB_ENTRY(size_t, who##_find_first, (void *table, const internlab_names *names), \
                    return internlab_find_first(control, table, *names)) \
    INTERNLAB_ENTRY(void, who##_resolve_each, (void *table, const void *symbols, size_t count), \
                    internlab_resolve_each(control, table, symbols, count)) \
    INTERNLAB_INLINE internlab_calls who##_calls(void) { \
        const internlab_calls calls = { \
            internlab_symbol_bytes(control), who##_create, who##_destroy, who##_open_handle, who##_close_handle, \
            who##_intern, who##_handle_intern, who##_find, who##_resolve, who##_intern_batch, who##_intern_column, \
            {who##_in_lexer, who##_in_dependent, who##_in_loop}, who##_follow, who##_follow_held, who##_find_first, \
            who##_resolve_each, \
        }; \
        return calls; \
    }

#ifdef __clang__
#define INTERNLAB_COMPILER "Clang " INTERNLAB_TEXT(__clang_major__.__clang_minor__)
#else
#define INTERNLAB_COMPILER "GCC " INTERNLAB_TEXT(__GNUC__.__GNUC_MINOR__)
#endif

#define INTERNLAB_EXPORT(language, ...) \
    INTERNLAB_ENTRIES(internlab_entry, false) \
    INTERNLAB_ENTRIES(internlab_control, true) \
    INTERNLAB_EXTERN __attribute__((visibility("default"))) const internlab_plugin *internlab_describe(void) { \
        static internlab_plugin plugin; \
        const internlab_options options = {__VA_ARGS__}; \
        plugin.version = INTERNLAB_PLUGIN_VERSION; \
        plugin.compiler = language ", " INTERNLAB_COMPILER; \
        plugin.options = options; \
        plugin.table = internlab_entry_calls(); \
        plugin.control = internlab_control_calls(); \
        return &plugin; \
    }

#ifndef __cplusplus

/* ---- C ---- */

#define INTERNLAB_EXTERN
#define INTERNLAB_GUARDED(...) __VA_ARGS__

/* A table is its own handle. */
#define INTERNLAB_PLUGIN(prefix, ...) \
    _Static_assert(sizeof(prefix##_symbol) <= 8, "a symbol has at most 8 bytes"); \
    static inline uint64_t internlab_bits(prefix##_symbol symbol) { \
        uint64_t bits = 0; \
        memcpy(&bits, &symbol, sizeof symbol); \
        return bits; \
    } \
    static inline size_t internlab_table_symbol_bytes(void) { return sizeof(prefix##_symbol); } \
    static inline void *internlab_table_create(void) { return prefix##_create(); } \
    static inline void internlab_table_destroy(void *table) { prefix##_destroy((prefix *)table); } \
    static inline void *internlab_table_open_handle(void *table) { return table; } \
    static inline void internlab_table_close_handle(void *handle) { (void)handle; } \
    static inline uint64_t internlab_table_intern(void *table, internlab_name name) { \
        return internlab_bits(prefix##_intern((prefix *)table, name.text, name.size)); \
    } \
    static inline uint64_t internlab_table_handle_intern(void *handle, internlab_name name) { \
        return internlab_table_intern(handle, name); \
    } \
    static inline bool internlab_table_find(void *table, internlab_name name, uint64_t *bits) { \
        prefix##_symbol symbol; \
        if (!prefix##_find((prefix *)table, name.text, name.size, &symbol)) return false; \
        *bits = internlab_bits(symbol); \
        return true; \
    } \
    static inline internlab_name internlab_table_resolve(void *table, uint64_t bits) { \
        prefix##_symbol symbol; \
        internlab_name name; \
        memcpy(&symbol, &bits, sizeof symbol); \
        name.text = prefix##_resolve((prefix *)table, symbol, &name.size); \
        return name; \
    } \
    static inline bool internlab_table_has_batch(void) { return false; } \
    static inline void internlab_table_batch(void *handle, const internlab_name *names, size_t count, uint64_t *symbols) { \
        (void)handle, (void)names, (void)count, (void)symbols; \
    } \
    INTERNLAB_EXPORT("C", __VA_ARGS__)

#else

/* ---- C++ ---- */

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace internlab {

/* The most names that a handle's optional `intern_batch` is given at once. */
constexpr size_t batch_size = INTERNLAB_BATCH_SIZE;

namespace detail {

template <template <class> class Use, class T, class = void>
constexpr bool has = false;
template <template <class> class Use, class T>
constexpr bool has<Use, T, std::void_t<Use<T>>> = true;

template <class T>
using Interned = std::decay_t<decltype(std::declval<T &>().intern(std::string_view()))>;
template <class T>
using Found = decltype(Interned<T>(*std::declval<T &>().find(std::string_view())));
template <class T>
using Resolved = decltype(std::declval<T &>().resolve(std::declval<Interned<T>>()));
template <class T>
using HandleOf = std::enable_if_t<std::is_constructible_v<typename T::Handle, T &> && has<Interned, typename T::Handle>>;
template <class T>
using Batched = decltype(std::declval<T &>().intern_batch(std::declval<const std::string_view *>(), size_t(),
                                                         std::declval<Interned<T> *>()));

template <class Table, bool = has<HandleOf, Table>>
struct HandleOrTable {
    using Type = Table;
};
template <class Table>
struct HandleOrTable<Table, true> {
    using Type = typename Table::Handle;
};

template <class Table>
struct Adapter {
    static_assert(has<Interned, Table>, "the table needs a public `Symbol intern(std::string_view)`");
    static_assert(!has<Interned, Table> || has<Found, Table>,
                  "the table needs a public `std::optional<Symbol> find(std::string_view)`");
    static_assert(!has<Interned, Table> || has<Resolved, Table>,
                  "the table needs a public `std::string_view resolve(Symbol)`");

    using Symbol = Interned<Table>;
    using Handle = typename HandleOrTable<Table>::Type;
    static constexpr bool has_handle = has<HandleOf, Table>, has_batch = has<Batched, Handle>;

    static_assert(sizeof(Symbol) <= 8 && std::has_unique_object_representations_v<Symbol>,
                  "a symbol is an integer, a pointer or a plain struct of at most 8 bytes, without padding");

    static uint64_t bits_of(Symbol symbol) {
        uint64_t bits = 0;
        memcpy(&bits, &symbol, sizeof symbol);
        return bits;
    }

    static void *open_handle(void *table) {
        if constexpr (has_handle) return new Handle(*static_cast<Table *>(table));
        else return table;
    }

    static void close_handle([[maybe_unused]] void *handle) {
        if constexpr (has_handle) delete static_cast<Handle *>(handle);
    }

    template <class Caller>
    static uint64_t intern(void *caller, internlab_name name) {
        return bits_of(static_cast<Caller *>(caller)->intern(std::string_view(name.text, name.size)));
    }

    static bool find(void *table, internlab_name name, uint64_t *bits) {
        const auto found = static_cast<Table *>(table)->find(std::string_view(name.text, name.size));
        if (found) *bits = bits_of(*found);
        return bool(found);
    }

    static internlab_name resolve(void *table, uint64_t bits) {
        using Text = Resolved<Table>;
        static_assert(std::is_reference_v<Text> || std::is_trivially_destructible_v<Text>,
                      "`resolve` must lend the table's own text, not return a copy");
        alignas(Symbol) unsigned char symbol[sizeof(Symbol)];
        memcpy(symbol, &bits, sizeof symbol);
        const std::string_view text = static_cast<Table *>(table)->resolve(__builtin_bit_cast(Symbol, symbol));
        return {text.data(), text.size()};
    }

    static void batch([[maybe_unused]] void *handle, [[maybe_unused]] const internlab_name *names,
                      [[maybe_unused]] size_t count, [[maybe_unused]] uint64_t *bits) {
        if constexpr (has_batch) {
            std::string_view views[batch_size];
            Symbol symbols[batch_size];
            for (size_t i = 0; i < count; i++) views[i] = {names[i].text, names[i].size};
            static_cast<Handle *>(handle)->intern_batch(views, count, symbols);
            for (size_t i = 0; i < count; i++) bits[i] = bits_of(symbols[i]);
        }
    }
};

#ifdef __cpp_exceptions
/* An exception cannot pass into Rust. The process ends, and internlab saves these words in a failed row. */
[[noreturn, gnu::noinline, gnu::cold]] inline void report_exception() {
    try {
        throw;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "it threw an exception: %s\n", error.what());
    } catch (...) {
        std::fprintf(stderr, "it threw an exception that is no std::exception\n");
    }
    std::_Exit(EXIT_FAILURE);
}
#endif

}  // namespace detail
}  // namespace internlab

#define INTERNLAB_EXTERN extern "C"
#ifdef __cpp_exceptions
#define INTERNLAB_GUARDED(...) try { __VA_ARGS__ } catch (...) { internlab::detail::report_exception(); }
#else
#define INTERNLAB_GUARDED(...) __VA_ARGS__
#endif

#define INTERNLAB_PLUGIN(Table, ...) \
    using internlab_table = Table; \
    using internlab_adapter = internlab::detail::Adapter<Table>; \
    static inline size_t internlab_table_symbol_bytes(void) { return sizeof(internlab_adapter::Symbol); } \
    static inline void *internlab_table_create(void) { return new internlab_table(); } \
    static inline void internlab_table_destroy(void *table) { delete static_cast<internlab_table *>(table); } \
    static inline void *internlab_table_open_handle(void *table) { return internlab_adapter::open_handle(table); } \
    static inline void internlab_table_close_handle(void *handle) { internlab_adapter::close_handle(handle); } \
    static inline uint64_t internlab_table_intern(void *table, internlab_name name) { \
        return internlab_adapter::intern<internlab_table>(table, name); \
    } \
    static inline uint64_t internlab_table_handle_intern(void *handle, internlab_name name) { \
        return internlab_adapter::intern<internlab_adapter::Handle>(handle, name); \
    } \
    static inline bool internlab_table_find(void *table, internlab_name name, uint64_t *symbol) { \
        return internlab_adapter::find(table, name, symbol); \
    } \
    static inline internlab_name internlab_table_resolve(void *table, uint64_t symbol) { \
        return internlab_adapter::resolve(table, symbol); \
    } \
    static inline bool internlab_table_has_batch(void) { return internlab_adapter::has_batch; } \
    static inline void internlab_table_batch(void *handle, const internlab_name *names, size_t count, uint64_t *symbols) { \
        internlab_adapter::batch(handle, names, count, symbols); \
    } \
    INTERNLAB_EXPORT("C++", __VA_ARGS__)

#endif
#endif
