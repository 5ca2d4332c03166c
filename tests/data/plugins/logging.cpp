// A table that writes down every call. The name "the log" resolves to what it has written.
#include <algorithm>
#include <deque>
#include <string>

#include <internlab.h>

struct Logging {
    std::deque<std::string> names{"the log"};
    std::string log;

    uint32_t position(std::string_view name) { return std::find(names.begin(), names.end(), name) - names.begin(); }
    void write(const char* call, std::string_view name) { log.append(call).append(" ").append(name).append(";"); }

    uint32_t intern(std::string_view name) {
        write("intern", name);
        if (position(name) == names.size()) names.emplace_back(name);
        return position(name);
    }

    std::optional<uint32_t> find(std::string_view name) {
        write("find", name);
        return position(name) < names.size() ? std::optional(position(name)) : std::nullopt;
    }

    std::string_view resolve(uint32_t symbol) {
        write("resolve", names[symbol]);
        return symbol == 0 ? log : names[symbol];
    }
};

INTERNLAB_PLUGIN(Logging)
