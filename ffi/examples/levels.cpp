// Two threads load a level each into one table. Then one level is unloaded, and its names are freed.
#include <iostream>
#include <string_view>
#include <thread>
#include <vector>

#include <internlab/interner.hpp>

using internlab::Symbol;

// Interns each word of `source`, as a lexer would.
static std::vector<Symbol> load(const internlab::Interner& names, std::string_view source) {
    internlab::Handle handle = names.handle();
    std::vector<Symbol> symbols;
    for (size_t start = 0, end = 0; start < source.size(); start = end + 1) {
        end = start;
        while (end < source.size() && source[end] != ' ') ++end;
        symbols.push_back(handle.intern_range(source, start, end));
    }
    return symbols;
}

int main() {
    internlab::Interner names;

    std::vector<Symbol> cave;
    std::thread loader([&] { cave = load(names, "Player Torch Bat Bat"); });
    const std::vector<Symbol> forest = load(names, "Player Tree Wolf Tree");
    loader.join();
    std::cout << names.size() << " names; both levels have one Player: " << std::boolalpha
              << (cave[0] == forest[0]) << '\n';

    std::vector<bool> in_use(names.index_bound());
    for (Symbol symbol : forest) in_use[index(symbol)] = true;
    names.retain([&](Symbol symbol, std::string_view) -> bool { return in_use[index(symbol)]; });

    std::cout << names.size() << " names without the cave:";
    for (Symbol symbol : forest) std::cout << ' ' << names[symbol];
    std::cout << "\nBat is known: " << names.find("Bat").has_value() << '\n';
}
