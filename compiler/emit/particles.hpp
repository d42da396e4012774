// What the emitters of both back ends write for a function that runs on particles.
#pragma once

#include "emit/function.hpp"

namespace amrcc {

class ParticleEmitter : FunctionEmitter {
 public:
  ParticleEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
      : FunctionEmitter(writer, described, file) {}

  /// Writes the statements that run the `ParticleLoop` of that namespace, which is made from `work`. Requires that each
  /// argument's `NAME_value` is in scope.
  void emit_loop(const char* back_end, const char* work, const char* lambda_specifier = "");
};

/// Writes the `ParticleMembers` of each struct for the host.
void emit_particle_members(SourceWriter& out, const KernelFile& file);

}  // namespace amrcc
