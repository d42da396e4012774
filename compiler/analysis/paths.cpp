#include "analysis/paths.hpp"

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

void trace_paths(const Source& source, KernelFile& file) {
  for (std::size_t number = 0; Function & function : file.functions) {
    const clang::FunctionDecl& declaration = *source.functions[number++];
    if ((function.role != Role::kernel && !marches(function.role)) || function.particle() != nullptr) continue;
    try {
      function.flows = Interpreter(declaration, function, Interpreter::Tracking::flows).trace();
    } catch (const Refusal&) {
      function.flows = {};
    }
  }
}

}  // namespace amrcc
