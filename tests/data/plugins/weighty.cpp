// A table that holds 1 MiB from each source of memory, besides its names, and reserves far more.
#include <sys/mman.h>

#include <cstdlib>
#include <string>
#include <unordered_set>
#include <vector>

#include <internlab.h>

struct Weighty {
    static constexpr size_t mebibyte = 1 << 20, reserved = 1024 * mebibyte;
    using Symbol = const std::string*;

    std::unordered_set<std::string> set;
    std::vector<char> from_new = std::vector<char>(mebibyte, 1);
    void* from_malloc = memset(std::malloc(mebibyte), 1, mebibyte);
    void* from_mmap = mmap(nullptr, reserved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    Weighty() {
#ifdef MADV_NOHUGEPAGE
        madvise(from_mmap, reserved, MADV_NOHUGEPAGE);
#endif
        memset(from_mmap, 1, mebibyte);
        // One more, for a moment.
        void* volatile passing = std::malloc(mebibyte);
        std::free(passing);
    }

    ~Weighty() {
        std::free(from_malloc);
        munmap(from_mmap, reserved);
    }

    Symbol intern(std::string_view name) { return &*set.emplace(name).first; }

    std::optional<Symbol> find(std::string_view name) {
        const auto found = set.find(std::string(name));
        return found == set.end() ? std::nullopt : std::optional(&*found);
    }

    std::string_view resolve(Symbol symbol) { return *symbol; }
};

INTERNLAB_PLUGIN(Weighty)
