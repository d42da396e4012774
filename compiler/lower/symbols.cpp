#include "lower/symbols.hpp"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include "spelling.hpp"

namespace amrcc {

void assign_symbols(KernelFile& file, const std::filesystem::path& header) {
  for (Function& function : file.functions) {
    std::string identity = header.string() + function.full_name;
    for (const Parameter& parameter : function.parameters) identity += ", " + parameter.type;
    function.symbol = fmt::format("{}_{:012x}", with_ascii_names(function.name), llvm::xxHash64(identity) >> 16);
  }
}

}  // namespace amrcc
