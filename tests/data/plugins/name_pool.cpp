// As in a game engine: one global pool that ignores case and takes short names, and a struct for a symbol.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include <internlab.h>

struct NamePool {
    struct Name {
        uint32_t index;
    };

    static constexpr size_t longest = 1023;
    static inline std::unordered_map<std::string, Name> names;
    static inline std::vector<std::string> spellings;

    static std::string lower(std::string_view name) {
        std::string text(name);
        std::transform(text.begin(), text.end(), text.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; });
        return text;
    }

    Name intern(std::string_view name) {
        if (name.size() > longest) throw std::length_error("the name is too long");
        const auto [entry, is_new] = names.try_emplace(lower(name), Name{uint32_t(spellings.size())});
        if (is_new) spellings.emplace_back(name);
        return entry->second;
    }

    std::optional<Name> find(std::string_view name) {
        const auto found = names.find(lower(name));
        return found == names.end() ? std::nullopt : std::optional(found->second);
    }

    const std::string& resolve(Name name) { return spellings[name.index]; }
};

INTERNLAB_PLUGIN(NamePool, .process_wide = true, .ignores_case = true, .max_name_bytes = NamePool::longest)
