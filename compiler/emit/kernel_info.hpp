// Writes a function's `KernelInfo` or `UserTransfer`, which is the same whatever back ends there are.
#pragma once

#include <string>

#include "emit/function.hpp"

namespace amrcc {

/// Declares the symbols of the other back ends, to which the descriptions refer.
void emit_info_preamble(SourceWriter& out, const KernelFile& file);

/// Writes into the namespace that the host's emitter has opened for the function.
class InfoEmitter : FunctionEmitter {
 public:
  InfoEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
      : FunctionEmitter(writer, described, file), file_(&file) {}

  /// Writes the array `fields` and each `NAME_reads` of a kernel, which the host's loops use too.
  void emit_fields();
  /// Writes the rest, and exports it. `host_code` names the host's implementation.
  void emit(const std::string& host_code);

 private:
  // Each of these writes an array, and returns the initialiser of a span of it.
  std::string emit_guarded();
  std::string emit_fluxes();
  std::string emit_arguments();
  std::string emit_argument_parts();
  std::string emit_paths();

  void emit_kernel_info();
  [[nodiscard]] std::ptrdiff_t number_of_field(const Parameter& field) const;

  const KernelFile* file_;
};

}  // namespace amrcc
