// The C functions and the C++ wrapper, called as a program calls them. `.ci/ffi` builds and runs this.
#undef NDEBUG
#include <cassert>
#include <list>
#include <set>
#include <string>
#include <thread>
#include <unordered_set>

#include <internlab/interner.hpp>

using internlab::Interner;
using internlab::Symbol;
using namespace std::literals;

template <class Call>
static ilab_status thrown_by(Call call) {
    try {
        call();
    } catch (const internlab::Error& error) {
        return error.status();
    }
    return ILAB_STATUS_OK;
}

// More than one chunk of a batch, with repeats, and with names of 0 to 100 bytes.
static std::vector<std::string> many_names() {
    std::vector<std::string> names{""};
    for (size_t i = 0; i < 5000; ++i) names.push_back(std::string(i % 1500 % 97, 'x') + std::to_string(i % 1500));
    return names;
}

struct Column {
    std::string text;
    std::vector<uint32_t> offsets{0};

    explicit Column(const std::vector<std::string>& names) {
        for (const auto& name : names) offsets.push_back(static_cast<uint32_t>((text += name).size()));
    }
};

static void names_are_any_bytes() {
    Interner names;
    auto handle = names.handle();
    const std::vector texts{""sv, "a"sv, "a\0"sv, "a\0b"sv, "\0"sv, "\xff"sv, "\xff\xff"sv, "a\xff"sv};
    std::unordered_set<Symbol> symbols;
    for (auto text : texts) {
        assert(!names.find(text));
        const Symbol symbol = handle.intern(text);
        assert(names[symbol] == text && names.find(text) == symbol && symbols.insert(symbol).second);
    }
    assert(handle.intern(std::string_view()) == handle.intern(""));
    assert(names.size() == texts.size() && names.memory_bytes() > 0);
}

static void every_way_to_intern_agrees() {
    const auto texts = many_names();
    const Column column(texts);
    Interner names;
    auto handle = names.handle();
    std::vector<Symbol> batched, from_list, from_column;
    handle.intern_batch(texts, batched);
    handle.intern_batch(std::list<std::string_view>(texts.begin(), texts.end()), from_list);
    handle.intern_column(column.text, column.offsets.data(), texts.size(), from_column);
    assert(batched.size() == texts.size() && batched == from_list && batched == from_column);
    for (size_t i = 0; i < texts.size(); ++i) {
        assert(names[batched[i]] == texts[i] && index(batched[i]) < names.index_bound());
        assert(handle.intern(texts[i]) == batched[i]);
        assert(handle.intern_range(column.text, column.offsets[i], column.offsets[i + 1]) == batched[i]);
    }
    const char* literals[] = {"", "x1"};
    handle.intern_batch(literals, batched);
    assert(batched.size() == texts.size() + 2 && batched.back() == batched[2]);
}

static void threads_get_the_same_symbols() {
    const auto texts = many_names();
    const Interner names;
    std::vector<std::vector<Symbol>> found(4);
    std::vector<std::thread> threads;
    for (auto& symbols : found) {
        threads.emplace_back([&, handle = names.handle()]() mutable {
            for (const auto& text : texts) symbols.push_back(handle.intern(text));
        });
    }
    for (auto& thread : threads) thread.join();
    for (const auto& symbols : found) assert(symbols == found[0]);
    assert(names.size() == std::set(texts.begin(), texts.end()).size());
}

static void null_pointers_are_errors() {
    Interner names;
    auto owner = names.handle();
    ilab_handle* handle = owner.get();
    const ilab_name good{"a", 1}, null{nullptr, 1};
    const uint32_t offsets[] = {0, 1};
    ilab_symbol symbol;
    const ilab_keep keep = [](void*, ilab_symbol, ilab_name) { return true; };
    ilab_handle* made = handle;
    for (ilab_status status : {
             ilab_table_new(nullptr, nullptr),
             ilab_handle_new(names.get(), nullptr),
             ilab_handle_new(nullptr, &made),
             ilab_intern(nullptr, "a", 1).status,
             ilab_intern(handle, nullptr, 1).status,
             ilab_intern_range(nullptr, "a", 1, 0, 1).status,
             ilab_intern_range(handle, nullptr, 1, 0, 1).status,
             ilab_intern_batch(nullptr, &good, 1, &symbol),
             ilab_intern_batch(handle, nullptr, 1, &symbol),
             ilab_intern_batch(handle, &null, 1, &symbol),
             ilab_intern_batch(handle, &good, 1, nullptr),
             ilab_intern_column(nullptr, "a", 1, offsets, 1, &symbol),
             ilab_intern_column(handle, nullptr, 1, offsets, 1, &symbol),
             ilab_intern_column(handle, "a", 1, nullptr, 1, &symbol),
             ilab_intern_column(handle, "a", 1, offsets, 1, nullptr),
             ilab_find(nullptr, "a", 1).status,
             ilab_find(names.get(), nullptr, 1).status,
             ilab_retain(nullptr, keep, nullptr),
             ilab_retain(names.get(), nullptr, nullptr),
             ilab_clear(nullptr),
         }) {
        assert(status == ILAB_STATUS_NULL_POINTER);
    }
    assert(!made && names.size() == 0 && !ilab_resolve(nullptr, 0).text);
    assert(ilab_count(nullptr) + ilab_index_bound(nullptr) + ilab_memory_bytes(nullptr) == 0);
    ilab_handle_free(nullptr);
    ilab_table_free(nullptr);
}

static void empty_arrays_may_be_null() {
    Interner names;
    auto handle = names.handle();
    assert(ilab_intern_batch(handle.get(), nullptr, 0, nullptr) == ILAB_STATUS_OK);
    assert(ilab_intern_column(handle.get(), nullptr, 0, nullptr, 0, nullptr) == ILAB_STATUS_OK);
    const ilab_name empty{nullptr, 0};
    ilab_symbol symbol;
    assert(ilab_intern_batch(handle.get(), &empty, 1, &symbol) == ILAB_STATUS_OK);
    assert(ilab_intern_range(handle.get(), nullptr, 0, 0, 0).symbol == symbol);
    assert(names.try_resolve(Symbol{symbol}) == ""sv);
}

static void bad_ranges_and_symbols_are_errors() {
    Interner names;
    auto handle = names.handle();
    std::vector<Symbol> symbols;
    const uint32_t falling[] = {0, 2, 1}, too_far[] = {0, 2, 4};
    for (ilab_status status : {
             thrown_by([&] { handle.intern_range("abc", 2, 1); }),
             thrown_by([&] { handle.intern_range("abc", 1, 4); }),
             thrown_by([&] { handle.intern_column("abc", falling, 2, symbols); }),
             thrown_by([&] { handle.intern_column("abc", too_far, 2, symbols); }),
             thrown_by([] { Interner({SIZE_MAX, 0, 0}); }),
             ilab_intern(handle.get(), "abc", SIZE_MAX).status,
         }) {
        assert(status == ILAB_STATUS_OUT_OF_RANGE);
    }
    assert(symbols.empty() && names.size() == 0);
    const ilab_name batch[] = {{"a", 1}, {"b", SIZE_MAX}, {"c", 1}};
    ilab_symbol found[3];
    assert(ilab_intern_batch(handle.get(), batch, 3, found) == ILAB_STATUS_OUT_OF_RANGE);
    assert(found[0] == 0 && found[1] == ILAB_NO_SYMBOL && found[2] == ILAB_NO_SYMBOL);
    for (ilab_symbol unknown : {1u, 1000000u, ilab_symbol{ILAB_NO_SYMBOL}}) {
        assert(thrown_by([&] { names.resolve(Symbol{unknown}); }) == ILAB_STATUS_NOT_FOUND);
    }
    assert(ilab_status_message(999) == "an unknown status"sv);
}

static void limits_refuse_only_new_names() {
    Interner names({0, 0, 8});
    auto handle = names.handle();
    const Symbol player = handle.intern("Player");
    assert(thrown_by([&] { handle.intern("Enemy"); }) == ILAB_STATUS_OUT_OF_BYTES);
    assert(ilab_intern(handle.get(), "Enemy", 5).symbol == ILAB_NO_SYMBOL);
    assert(!handle.try_intern("Enemy") && handle.try_intern("Player") == player);
}

static void a_refused_batch_says_how_far_it_got() {
    const auto texts = many_names();
    const Column column(texts);
    const size_t limit = 1200;
    Interner names({0, limit, 0});
    auto handle = names.handle();
    std::vector<ilab_symbol> symbols(texts.size(), 0);
    assert(ilab_intern_column(handle.get(), column.text.data(), column.text.size(), column.offsets.data(),
                              texts.size(), symbols.data()) == ILAB_STATUS_OUT_OF_SYMBOLS);
    size_t done = 0;
    for (; symbols[done] != ILAB_NO_SYMBOL; ++done) assert(names[Symbol{symbols[done]}] == texts[done]);
    assert(done == limit && symbols.back() == ILAB_NO_SYMBOL && names.size() == limit);

    std::vector<Symbol> appended{Symbol{7}};
    assert(thrown_by([&] { handle.intern_batch(texts, appended); }) == ILAB_STATUS_OUT_OF_SYMBOLS);
    assert(appended.size() == 1);
}

static void retain_waits_for_the_last_handle() {
    Interner names;
    const auto is_short = [](Symbol, std::string_view name) { return name.size() < 4; };
    std::optional handle = names.handle();
    const Symbol wolf = handle->intern("Wolf"), bat = handle->intern("Bat");
    assert(thrown_by([&] { names.retain(is_short); }) == ILAB_STATUS_HANDLES_ALIVE);
    assert(thrown_by([&] { names.clear(); }) == ILAB_STATUS_HANDLES_ALIVE);
    assert(names[wolf] == "Wolf");
    handle.reset();
    names.retain(is_short);
    assert(names.size() == 1 && names[bat] == "Bat" && !names.find("Wolf"));
    names.clear();
    assert(names.size() == 0 && !names.find("Bat"));
}

static void an_exception_in_retain_reaches_the_caller() {
    Interner names;
    std::vector<Symbol> symbols;
    names.handle().intern_batch(std::vector{"a"sv, "b"sv, "c"sv}, symbols);
    int calls = 0, caught = 0;
    try {
        names.retain([&](Symbol, std::string_view) { return ++calls == 2 ? throw 42 : false; });
    } catch (int thrown) {
        caught = thrown;
    }
    assert(caught == 42 && calls == 2 && names.size() == 2);
}

static void a_handle_may_outlive_its_table() {
    auto handle = Interner().handle();
    assert(handle.intern("a") != handle.intern("b"));
}

int main() {
    names_are_any_bytes();
    every_way_to_intern_agrees();
    threads_get_the_same_symbols();
    null_pointers_are_errors();
    empty_arrays_may_be_null();
    bad_ranges_and_symbols_are_errors();
    limits_refuse_only_new_names();
    a_refused_batch_says_how_far_it_got();
    retain_waits_for_the_last_handle();
    an_exception_in_retain_reaches_the_caller();
    a_handle_may_outlive_its_table();
}
