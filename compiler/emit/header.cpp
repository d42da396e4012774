#include "emit/header.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/footprints.hpp"
#include "emit/particles.hpp"
#include "emit/text.hpp"

namespace amrcc {
namespace {

/// Each instantiation is a template of its own that accepts only its own arguments. These are its defaults too, so a
/// call may leave out what its fields imply.
void emit_template_head(SourceWriter& out, const Function& function) {
  if (function.template_parameters.empty()) return;
  std::vector<std::string> parameters;
  std::vector<std::string> conditions;
  for (const auto& [name, value_type, argument, default_argument] : function.template_parameters) {
    parameters.push_back(fmt::format("{} {} = {}", value_type.empty() ? "class" : value_type, name,
                                     default_argument.empty() ? argument : default_argument));
    conditions.push_back(value_type.empty() ? fmt::format("::std::is_same_v<{}, {}>", name, argument)
                                            : fmt::format("::amr::detail::same_value<{}, {}>", name, argument));
  }
  out.line("template <{}>", fmt::join(parameters, ", "));
  out.line("  requires({})", fmt::join(conditions, " && "));
}

void emit_prolongation_or_restriction(SourceWriter& out, const Function& function) {
  out.line("static inline const ::amr::detail::UserTransfer& {}(::amr::detail::{}Key) {{", function.name,
           function.role == Role::prolong ? "Prolong" : "Restrict");
  out.line("return ::amr::detail::generated::{};", function.symbol);
  out.line("}}");
}

void emit_launch(SourceWriter& out, const Function& function, const std::string& prefix, bool is_confined) {
  std::vector<std::string> parameters;
  std::vector<std::string> fields;
  std::vector<std::string> values;
  std::string mesh = "nullptr";
  std::string region;
  std::string particles;
  const bool sweeps = function.form == Form::sweep;
  const auto declared = std::span(function.parameters).first(function.declared_count);
  if (function.form == Form::on_boundary) {
    parameters.push_back(
        fmt::format("const ::amr::WallOf<{}, {}>& {}boundary", function.result_type, function.dimensions, prefix));
  } else if (is_confined) {
    parameters.push_back(fmt::format("const ::amr::Region<{}>& {}region", function.dimensions, prefix));
    region = fmt::format(", ::amr::detail::Internals::of({}region).get()", prefix);
  } else if (std::ranges::none_of(declared, &Parameter::is_field) && function.particle() == nullptr) {
    parameters.push_back(fmt::format("{}::amr::Mesh<{}>& {}mesh", function.role == Role::tag ? "" : "const ",
                                     function.dimensions, prefix));
    mesh = fmt::format("::amr::detail::Internals::of({}mesh).get()", prefix);
  }
  std::vector<std::string> preamble;
  for (const Parameter& parameter : declared) {
    if (parameter.is_field()) {
      const bool changes =
          parameter.is_written() || parameter.kind == Parameter::Kind::deposit || (sweeps && fields.empty());
      parameters.push_back(fmt::format("{}::amr::Field<{}, {}>& {}", changes ? "" : "const ", parameter.element_type,
                                       parameter.dimensions, parameter.name));
      fields.push_back(fmt::format("::amr::detail::Internals::of({})", parameter.name));
    } else if (parameter.kind == Parameter::Kind::particle) {
      preamble.push_back(layout_assertion(parameter, parameter.host_type));
      parameters.push_back(fmt::format("{}::amr::Particles<{}>& {}", parameter.is_constant ? "const " : "",
                                       parameter.host_type, parameter.name));
      particles = fmt::format(" ::amr::detail::Internals::of({}),", parameter.name);
    } else if (parameter.entry_bytes > 0) {
      parameters.push_back(fmt::format("{} {}", parameter.host_type, parameter.name));
      preamble.push_back(
          fmt::format("static_assert(sizeof({}[0]) == {}, \"this type had another size or alignment for amrcc\");",
                      parameter.name, parameter.entry_bytes));
      preamble.push_back(
          fmt::format("const auto {0}view_{1} = ::amr::detail::view_of_table({1}.data(), {1}.size(), {2});", prefix,
                      parameter.name, string_literal(function.full_name)));
      values.push_back(fmt::format("&{}view_{}", prefix, parameter.name));
    } else if (parameter.kind == Parameter::Kind::value) {
      preamble.push_back(layout_assertion(parameter, fmt::format("decltype({})", parameter.name)));
      parameters.push_back(fmt::format("const {}& {}{}{}", parameter.host_type, parameter.name,
                                       parameter.default_value.empty() ? "" : " = ", parameter.default_value));
      values.push_back(fmt::format("::std::addressof({})", parameter.name));
    }
  }

  const bool returns = function.role != Role::kernel && function.role != Role::tag;
  out.line("static inline {} {}({}) {{", returns ? function.result_type : "void", function.name,
           fmt::join(parameters, ", "));
  for (const std::string& line : preamble) out.line("{}", line);
  if (sweeps) {
    out.line("for (const int {}colour : {{0, 1}})", prefix);
    values.push_back(fmt::format("&{}colour", prefix));
    fields.push_back(fields.front());
  }
  if (function.form == Form::on_boundary)
    out.line(
        "::amr::detail::launch_on_boundary(::amr::detail::generated::{}, "
        "::amr::detail::Internals::target_of({}boundary),",
        function.symbol, prefix);
  else
    out.line("{}(::amr::detail::generated::{},{}",
             returns ? fmt::format("return ::amr::detail::reduce<{}>", function.result_type)
                     : (particles.empty() ? "::amr::detail::launch" : "::amr::detail::launch_on_particles"),
             function.symbol, particles);
  out.line("    {{{}, {{{}}}, {{{}}}{}}});", mesh, fmt::join(fields, ", "), fmt::join(values, ", "), region);
  out.line("}}");
}

}  // namespace

void emit_host_code(SourceWriter& out, const KernelFile& file) {
  out.line("#include <amr/detail/launch.hpp>");
  out.blank();
  out.enter({"namespace amr::detail::generated"});
  for (const Function& function : file.functions)
    out.line("extern const {} {};", prolongs_or_restricts(function.role) ? "UserTransfer" : "KernelInfo",
             function.symbol);
  out.enter({});
  out.blank();
  for (const Snippet& snippet : file.host_code) out.copy(snippet);
  out.resume_own_lines();
}

std::string emit_header(const KernelFile& file, const std::string& path) {
  SourceWriter out(path, file.path);
  // tools/cmake/take_generated.cmake reads these.
  for (const auto& [name, sha256] : file.own_files) out.line("// input {} {}", sha256, string_literal(name));
  for (const std::string& definition : file.definitions) out.line("// definition {}", string_literal(definition));
  out.line("#pragma once");
  out.blank();
  emit_host_code(out, file);
  emit_particle_members(out, file);

  // The overloads are static, so that two targets may build one file with different definitions.
  for (const Function& function : file.functions) {
    if (function.is_derived()) continue;
    out.enter(function.scope);
    out.blank();
    emit_footprint_comment(out, function);
    emit_template_head(out, function);
    if (prolongs_or_restricts(function.role)) {
      emit_prolongation_or_restriction(out, function);
      continue;
    }
    emit_launch(out, function, file.private_prefix, false);
    if (function.form == Form::on_boundary || function.particle() != nullptr) continue;
    emit_template_head(out, function);
    emit_launch(out, function, file.private_prefix, true);
  }
  return out.finish();
}

}  // namespace amrcc
