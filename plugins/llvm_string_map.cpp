// As Clang keeps its identifiers: LLVM's StringMap with its own arena and hash, and a pointer for a symbol.
// internlab-flags: -isystem ${SRCDIR}/deps/llvm/include
// internlab-flags: ${SRCDIR}/deps/llvm/lib/libLLVMSupport.a ${SRCDIR}/deps/llvm/lib/libLLVMDemangle.a
#include <internlab.h>

#if !__has_include(<llvm/ADT/StringSet.h>)
#error "LLVM's headers are missing: run plugins/install.sh"
#endif
#include <llvm/ADT/StringSet.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Allocator.h>

class LlvmStringMap {
    // A StringSet is a StringMap with no values.
    using Set = llvm::StringSet<llvm::BumpPtrAllocator>;
    Set set;

public:
    using Symbol = const Set::value_type*;

    Symbol intern(std::string_view name) { return &*set.insert(name).first; }

    std::optional<Symbol> find(std::string_view name) const {
        const auto found = set.find(name);
        return found == set.end() ? std::nullopt : std::optional(&*found);
    }

    std::string_view resolve(Symbol symbol) const { return symbol->getKey(); }
};

INTERNLAB_PLUGIN(LlvmStringMap, .summary = "llvm::StringMap with a bump allocator, as in Clang", .library = "LLVM",
                 .version = LLVM_VERSION_STRING)
