// internlab's concurrent string interner, for C++17 and later. README.md is the guide, and
// interner.h documents each call in full.
#ifndef INTERNLAB_INTERNER_HPP
#define INTERNLAB_INTERNER_HPP

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

#include "interner.h"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define INTERNLAB_HAS_EXCEPTIONS 1
#else
#define INTERNLAB_HAS_EXCEPTIONS 0
#endif

namespace internlab {

// A name's number in one table. It can be compared, and is a key for the standard containers.
enum class Symbol : ilab_symbol {};

// The number itself, for an array of Interner::index_bound() elements.
constexpr std::size_t index(Symbol symbol) noexcept { return static_cast<ilab_symbol>(symbol); }

using Options = ilab_options;

// What a failed call throws. Where exceptions are turned off, it prints the message and aborts.
class Error : public std::runtime_error {
public:
    explicit Error(ilab_status status) : runtime_error(ilab_status_message(status)), status_(status) {}
    ilab_status status() const noexcept { return status_; }

private:
    ilab_status status_;
};

namespace detail {

[[noreturn]] inline void fail(ilab_status status) {
#if INTERNLAB_HAS_EXCEPTIONS
    throw Error(status);
#else
    std::fprintf(stderr, "internlab: %s\n", ilab_status_message(status));
    std::abort();
#endif
}

inline void check(ilab_status status) {
    if (status != ILAB_STATUS_OK) fail(status);
}

inline Symbol checked(ilab_result result) {
    check(result.status);
    return Symbol{result.symbol};
}

inline std::optional<Symbol> if_ok(ilab_result result) noexcept {
    if (result.status != ILAB_STATUS_OK) return std::nullopt;
    return Symbol{result.symbol};
}

// Has `write` fill `count` more places of `symbols`, and takes them back if it fails.
template <class Write>
void append(std::vector<Symbol>& symbols, std::size_t count, Write write) {
    const std::size_t start = symbols.size();
    symbols.resize(start + count);
    const ilab_status status = write(reinterpret_cast<ilab_symbol*>(symbols.data() + start));
    if (status != ILAB_STATUS_OK) {
        symbols.resize(start);
        fail(status);
    }
}

struct Free {
    void operator()(ilab_table* table) const noexcept { ilab_table_free(table); }
    void operator()(ilab_handle* handle) const noexcept { ilab_handle_free(handle); }
};

}  // namespace detail

// One thread's access to an Interner, with a cache of recent names.
class Handle {
public:
    Symbol intern(std::string_view name) {
        return detail::checked(ilab_intern(get(), name.data(), name.size()));
    }

    // As intern, but gives nothing where a new name would pass one of the table's limits.
    std::optional<Symbol> try_intern(std::string_view name) noexcept {
        return detail::if_ok(ilab_intern(get(), name.data(), name.size()));
    }

    // Interns `source` from `start` up to `end`. It may read all of `source`.
    Symbol intern_range(std::string_view source, std::size_t start, std::size_t end) {
        return detail::checked(ilab_intern_range(get(), source.data(), source.size(), start, end));
    }

    // Appends the symbols of a container of strings or string views. An error appends none.
    template <class Names>
    void intern_batch(const Names& names, std::vector<Symbol>& symbols) {
        using Element = decltype(*std::begin(names));
        static_assert(std::is_lvalue_reference_v<Element> || std::is_trivially_destructible_v<Element>,
                      "a temporary string would be destroyed before it is interned");
        const std::size_t count = std::size(names);
        detail::append(symbols, count, [&](ilab_symbol* out) {
            // A string_view's layout is not fixed, so the names are passed through a small array.
            // With a larger one, the copying would wait for memory with no other work to overlap.
            constexpr std::size_t chunk_size = 64;
            ilab_name chunk[chunk_size];
            auto next = std::begin(names);
            ilab_status status = ILAB_STATUS_OK;
            for (std::size_t done = 0; done < count && status == ILAB_STATUS_OK; done += chunk_size) {
                const std::size_t size = count - done < chunk_size ? count - done : chunk_size;
                for (std::size_t i = 0; i < size; ++i, ++next) {
                    const std::string_view name = *next;
                    chunk[i] = {name.data(), name.size()};
                }
                status = ilab_intern_batch(get(), chunk, size, out + done);
            }
            return status;
        });
    }

    // Appends the symbols of `count` names in Apache Arrow's layout, which has count + 1 offsets.
    // An error appends none.
    void intern_column(std::string_view text, const uint32_t* offsets, std::size_t count,
                       std::vector<Symbol>& symbols) {
        detail::append(symbols, count, [&](ilab_symbol* out) {
            return ilab_intern_column(get(), text.data(), text.size(), offsets, count, out);
        });
    }

    // For the C functions, which return a status and never throw.
    ilab_handle* get() noexcept { return handle_.get(); }

private:
    friend class Interner;
    explicit Handle(ilab_handle* handle) noexcept : handle_(handle) {}

    std::unique_ptr<ilab_handle, detail::Free> handle_;
};

// A table of names. Any number of threads may call its const methods at once.
class Interner {
public:
    explicit Interner(const Options& options = {}) {
        ilab_table* table;
        detail::check(ilab_table_new(&options, &table));
        table_.reset(table);
    }

    // Make one per thread, and keep it.
    Handle handle() const {
        ilab_handle* handle;
        detail::check(ilab_handle_new(get(), &handle));
        return Handle(handle);
    }

    std::optional<Symbol> find(std::string_view name) const noexcept {
        return detail::if_ok(ilab_find(get(), name.data(), name.size()));
    }

    // The text has no terminator. It is valid until the next retain or clear.
    std::optional<std::string_view> try_resolve(Symbol symbol) const noexcept {
        const ilab_name name = ilab_resolve(get(), static_cast<ilab_symbol>(symbol));
        if (!name.text) return std::nullopt;
        return std::string_view(name.text, name.length);
    }

    std::string_view resolve(Symbol symbol) const {
        const auto name = try_resolve(symbol);
        if (!name) detail::fail(ILAB_STATUS_NOT_FOUND);
        return *name;
    }

    std::string_view operator[](Symbol symbol) const { return resolve(symbol); }

    std::size_t size() const noexcept { return ilab_count(get()); }
    std::size_t index_bound() const noexcept { return ilab_index_bound(get()); }
    std::size_t memory_bytes() const noexcept { return ilab_memory_bytes(get()); }

    // Removes the names for which keep(Symbol, std::string_view) is false. Every Handle must have
    // been destroyed. If `keep` throws, the names that it has not refused stay.
    template <class Keep>
    void retain(Keep keep) {
        struct Context {
            Keep& keep;
            std::exception_ptr thrown;
        } context{keep, nullptr};
        const ilab_keep call = [](void* pointer, ilab_symbol symbol, ilab_name name) noexcept -> bool {
            Context& self = *static_cast<Context*>(pointer);
            const auto ask = [&] { return self.keep(Symbol{symbol}, std::string_view(name.text, name.length)); };
#if INTERNLAB_HAS_EXCEPTIONS
            // An exception must not unwind through the library.
            try {
                return self.thrown || ask();
            } catch (...) {
                self.thrown = std::current_exception();
                return true;
            }
#else
            return ask();
#endif
        };
        detail::check(ilab_retain(get(), call, &context));
        if (context.thrown) std::rethrow_exception(context.thrown);
    }

    // Removes every name. Every Handle must have been destroyed.
    void clear() { detail::check(ilab_clear(get())); }

    // For the C functions, which return a status and never throw.
    ilab_table* get() noexcept { return table_.get(); }
    const ilab_table* get() const noexcept { return table_.get(); }

private:
    std::unique_ptr<ilab_table, detail::Free> table_;
};

}  // namespace internlab

#endif
