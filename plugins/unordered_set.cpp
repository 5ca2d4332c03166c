// The standard library alone: the interner that most C++ programs start with, and a model for yours.
//
// Nodes never move, so a symbol is the address of its string. A look-up by string_view builds no
// std::string, and a short name lives inside its node.
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include <internlab.h>

class UnorderedSet {
    struct Hash {
        using is_transparent = void;
        // Not noexcept, so that libstdc++ keeps each node's hash and a resize reads no text.
        size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
    };

    std::unordered_set<std::string, Hash, std::equal_to<>> set;

public:
    using Symbol = const std::string*;

    Symbol intern(std::string_view name) {
        const auto found = set.find(name);
        return &*(found != set.end() ? found : set.emplace(name).first);
    }

    std::optional<Symbol> find(std::string_view name) const {
        const auto found = set.find(name);
        return found == set.end() ? std::nullopt : std::optional(&*found);
    }

    std::string_view resolve(Symbol symbol) const { return *symbol; }
};

INTERNLAB_PLUGIN(UnorderedSet, .summary = "std::unordered_set of std::string", .library = "the C++ standard library")
