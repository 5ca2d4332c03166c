// A shared table behind a mutex, with the fault that a macro asks for.
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>
#include <unordered_set>

#include <internlab.h>

struct Faulty {
    using Symbol = const std::string*;
    std::unordered_set<std::string> set;
    std::mutex lock;

    Symbol intern(std::string_view name) {
#if defined(THROWS)
        if (name == "the last straw") throw std::length_error("the table is full");
#elif defined(QUOTES)
        if (name == "the last straw") throw std::invalid_argument(std::string(name));
#elif defined(MISSPELLS)
        if (name == "the last straw") name = "another";
#elif defined(CRASHES)
        if (name == "the last straw") std::abort();
#elif defined(CUTS_AT_NUL)
        name = name.substr(0, name.find('\0'));
#endif
        const std::lock_guard guard(lock);
        return &*set.emplace(name).first;
    }

#ifndef LACKS_FIND
    std::optional<Symbol> find(std::string_view name) {
        const std::lock_guard guard(lock);
        const auto found = set.find(std::string(name));
        return found == set.end() ? std::nullopt : std::optional(&*found);
    }
#endif

    std::string_view resolve(Symbol symbol) { return *symbol; }
};

#ifdef CRASHES_ON_LOAD
[[maybe_unused]] static const int never = (std::abort(), 0);
#endif

INTERNLAB_PLUGIN(Faulty, .concurrent = true)
