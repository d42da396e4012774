#include "emit/particles.hpp"

#include <set>

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace amrcc {

void ParticleEmitter::emit_loop(const char* back_end, const char* work, const char* lambda_specifier) {
  const Parameter& particle = *function->particle();
  out->line("const {}::ParticleLoop<{}{}_type, {}, {}> loop({});", back_end, particle.is_constant ? "const " : "",
            particle.name, reduction(), reduces() ? result_type() : "int", work);
  for (std::size_t number = 0; const Parameter* field : fields) {
    out->line("const detail::Lattice<{}> {}_lattice(loop.block(), loop.field({}));", field->dimensions, field->name,
              number);
    out->line("const auto {}_boxes = loop.{}({});", field->name,
              field->kind == Parameter::Kind::sample ? "field" : "sink", number++);
  }
  out->line("loop.run([&](auto {}_value, [[maybe_unused]] detail::ParticleVisit& visit) {} {{", particle.name,
            lambda_specifier);
  for (std::size_t number = 0; const Parameter* field : fields)
    out->line("const {0} {1}_value(&{1}_lattice, {1}_boxes, {2}, &visit);", field->type, field->name, number++);
  guards = Guards::note;
  if (!guarded().empty()) out->line("int noted = 0;");
  out->line("{}{};", reduces() ? "const auto result = " : "", call("detail::Place{}", {""}));
  if (!guarded().empty()) out->line("if (noted != 0) visit.note(detail::ParticleFault::index, noted - {});", tag_of(0));
  if (reduces()) out->line("return result;");
  out->line("}});");
}

// The headers of several kernel files may describe one struct.
void emit_particle_members(SourceWriter& out, const KernelFile& file) {
  for (std::set<std::string> described; const Function& function : file.functions) {
    const Parameter* particle = function.particle();
    if (particle == nullptr || !described.insert(particle->host_type).second) continue;
    const std::string guard = fmt::format("AMR_DETAIL_PARTICLE_{:X}", llvm::xxHash64(particle->host_type));
    out.enter({"namespace amr::detail"});
    out.line("#ifndef {}", guard);
    out.line("#define {}", guard);
    out.line("template <>");
    out.line("struct ParticleMembers<{}> {{", particle->host_type);
    out.line("static constexpr ParticleMember list[] = {{");
    for (const auto& [name, byte, kind, bytes, count] : particle->members)
      out.line("{{{}, {}, {{NumberType::Kind::{}, {}}}, {}}},", string_literal(name), byte, kind, bytes, count);
    out.line("}};");
    out.line("}};");
    out.line("#endif");
  }
}

}  // namespace amrcc
