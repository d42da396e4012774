#include "analysis/paths.hpp"

#include "analysis/interpreter/interpreter.hpp"

namespace amrcc {

void trace_paths(const clang::FunctionDecl& declaration, Function& function) {
  if ((function.role != Role::kernel && !marches(function.role)) || function.particle() != nullptr) return;
  try {
    function.flows = Interpreter(declaration, function, Interpreter::Tracking::flows).trace();
  } catch (const Refusal&) {
    function.flows = {};
  }
}

}  // namespace amrcc
