// What turns a hash set into an interner. The adapters share it, so that they differ only in the set.
//
// A name's text lies behind its length in one reserved region, and its symbol is its offset there.
// Resolving is therefore one addition, and a hit reads the set's slot and the text and nothing else.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>

#include <internlab.h>

#if !__has_include(<ankerl/unordered_dense.h>)
#error "the adapters' libraries are missing: run plugins/install.sh"
#endif
#include <ankerl/unordered_dense.h>

namespace text_arena {

using std::string_view;

// A length under this takes one byte. Otherwise this byte comes first, and four more hold the length.
constexpr size_t long_name = 255;

inline string_view text_at(const char* base, uint32_t symbol) {
    const char* record = base + symbol;
    uint32_t size = static_cast<uint8_t>(record[0]);
    if (size < long_name) [[likely]] return {record + 1, size};
    std::memcpy(&size, record + 1, 4);
    return {record + 5, size};
}

// 4 GiB of address space. A page takes memory only once it has been written.
class Arena {
    static constexpr size_t capacity = size_t{1} << 32;

    static char* reserve() {
        void* region = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (region == MAP_FAILED) throw std::bad_alloc();
        return static_cast<char*>(region);
    }

public:
    char* const base = reserve();

    Arena() = default;
    Arena(const Arena&) = delete;
    ~Arena() { munmap(base, capacity); }

    // The offset of `bytes` bytes that no other thread has.
    size_t take(size_t bytes) {
        const size_t from = taken.fetch_add(bytes, std::memory_order_relaxed);
        if (from + bytes > capacity) throw std::length_error("the arena has no room for more text");
        return from;
    }

private:
    // Away from `base`, which every hit reads.
    alignas(128) std::atomic<size_t> taken = 0;
};

// One thread's place in an arena, which it takes `chunk` bytes at a time.
class Cursor {
    Arena& arena;
    size_t chunk, at = 0, end = 0;

public:
    char* const base;

    Cursor(Arena& arena, size_t chunk) : arena(arena), chunk(chunk), base(arena.base) {}

    uint32_t copy(string_view name) {
        const uint32_t size = name.size();
        const size_t head = size < long_name ? 1 : 5, need = head + name.size();
        if (end - at < need) [[unlikely]] {
            const size_t more = std::max(need, chunk), from = arena.take(more);
            if (from != end) at = from;
            end = from + more;
        }
        char* record = base + at;
        record[0] = static_cast<char>(std::min<size_t>(size, long_name));
        if (head == 5) std::memcpy(record + 1, &size, 4);
        std::memcpy(record + head, name.data(), size);
        return std::exchange(at, at + need);
    }
};

// wyhash. XXH3 and rapidhash are level with it on identifiers.
inline uint64_t hash_text(string_view name) { return ankerl::unordered_dense::hash<string_view>{}(name); }

// Names of 4 to 16 bytes are compared as four overlapping words, which saves a call to memcmp.
inline bool same(string_view a, string_view b) {
    const size_t size = a.size(), step = size / 8 * 4;
    if (size != b.size()) return false;
    if (size < 4) return size == 0 || !((a[0] ^ b[0]) | (a[size / 2] ^ b[size / 2]) | (a[size - 1] ^ b[size - 1]));
    if (size > 16) return a == b;
    const auto differ = [&](size_t at) {
        uint32_t x, y;
        std::memcpy(&x, &a[at], 4);
        std::memcpy(&y, &b[at], 4);
        return x ^ y;
    };
    return !(differ(0) | differ(step) | differ(size - 4 - step) | differ(size - 4));
}

// A name being looked up, hashed once. Only making a slot from it copies the text.
struct Key {
    string_view name;
    uint64_t hash;
    const char* base;
    // Null in a find, which makes no slot.
    Cursor* cursor;
};

// An 8-byte slot that keeps its hash, so that a resize reads no text.
struct FastSlot {
    uint32_t symbol, kept_hash;

    FastSlot(const Key& key) : symbol(key.cursor->copy(key.name)), kept_hash(key.hash) {}

    // Sets use both ends of a hash. The low half stays as it is, so that it can be kept.
    static uint64_t widen(uint32_t half) { return half * 0x9e3779b900000001; }
    static uint64_t hash_of(string_view name) { return widen(hash_text(name)); }
    uint64_t hash(const char*) const { return widen(kept_hash); }
};

// A 4-byte slot, for the least memory: a resize hashes every text again.
struct LeanSlot {
    uint32_t symbol;

    LeanSlot(const Key& key) : symbol(key.cursor->copy(key.name)) {}

    static uint64_t hash_of(string_view name) { return hash_text(name); }
    uint64_t hash(const char* base) const { return hash_text(text_at(base, symbol)); }
};

template <class Slot>
struct Equal {
    using is_transparent = void;
    const char* base = nullptr;

    bool operator()(Slot a, Slot b) const { return same(text_at(base, a.symbol), text_at(base, b.symbol)); }
    bool operator()(Slot slot, const Key& key) const { return same(text_at(key.base, slot.symbol), key.name); }
    bool operator()(const Key& key, Slot slot) const { return (*this)(slot, key); }
};

template <class Slot>
struct Hash {
    using is_transparent = void;
    using is_avalanching = std::true_type;      // Boost then skips its own mixing.
    using transparent_key_equal = Equal<Slot>;  // TBB's way to allow look-ups by Key.
    const char* base = nullptr;

    size_t operator()(Slot slot) const { return slot.hash(base); }
    size_t operator()(const Key& key) const { return key.hash; }
};

// An interner made of an arena and an `Index`, which has a `Slot` type, a member `set` built from a
// bucket count, a Hash and an Equal, and `intern` and `find` of a Key.
template <class Index>
class Interner {
    using Slot = typename Index::Slot;

    Arena arena;
    Index index{.set = decltype(Index::set)(0, Hash<Slot>{arena.base}, Equal<Slot>{arena.base})};

public:
    class alignas(128) Handle {
        Index& index;
        Cursor cursor;

        Key key(string_view name) { return {name, Slot::hash_of(name), cursor.base, &cursor}; }

    public:
        explicit Handle(Interner& table, size_t chunk = 16 << 10) : index(table.index), cursor(table.arena, chunk) {}

        uint32_t intern(string_view name) { return index.intern(key(name)); }

        void intern_batch(const string_view* names, size_t count, uint32_t* symbols)
            requires requires(Key* keys) { index.intern_batch(keys, count, symbols); }
        {
            Key keys[internlab::batch_size];
            for (size_t i = 0; i < count; i++) keys[i] = key(names[i]);
            index.intern_batch(keys, count, symbols);
        }
    };

    // Without a handle, a new name takes exactly its own bytes from the arena.
    uint32_t intern(string_view name) { return Handle(*this, 0).intern(name); }
    std::optional<uint32_t> find(string_view name) { return index.find({name, Slot::hash_of(name), arena.base, nullptr}); }
    string_view resolve(uint32_t symbol) const { return text_at(arena.base, symbol); }
};

// For a set with the standard `find`.
template <class Set>
std::optional<uint32_t> find_in(const Set& set, const Key& key) {
    const auto found = set.find(key);
    return found == set.end() ? std::nullopt : std::optional(found->symbol);
}

}  // namespace text_arena
