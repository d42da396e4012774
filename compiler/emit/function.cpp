#include "emit/function.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

std::string components_where(const Parameter& field, bool or_read) {
  std::string list;
  for (std::size_t number = 0; number < field.components.size(); ++number)
    if (const ComponentUse& use = field.components[number]; use.written || (or_read && use.read))
      list += fmt::format(", {}", number);
  return list;
}

}  // namespace

std::string written_components(const Parameter& field) { return components_where(field, false); }
std::string used_components(const Parameter& field) { return components_where(field, true); }

void emit_user_code(SourceWriter& out, const CodeCopy& code) {
  out.blank();
  out.enter({"namespace"});
  for (const std::string& name : code.overloaded_names) out.line("using {};", name);
  for (const Snippet& snippet : code.snippets)
    out.copy(snippet, snippet.extends_library ? Scope{} : Scope{"namespace"});
  out.resume_own_lines();
}

FunctionEmitter::FunctionEmitter(SourceWriter& writer, const Function& described, const std::string& prefix)
    : out(&writer), function(&described), scope(prefix + described.symbol), entry(prefix + "call") {
  for (const Parameter& parameter : described.parameters) {
    if (parameter.is_field()) fields.push_back(&parameter);
    if (parameter.kind == Parameter::Kind::value) values.push_back(&parameter);
  }
}

void FunctionEmitter::begin(const char* specifiers) {
  out->enter({"namespace"});
  out->blank();
  emit_footprint_comment(*out, *function);
  out->enter({"namespace", "namespace " + scope});

  // The entry comes first, where no name of the emitter's can hide one of the user's.
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const Parameter& parameter : function->parameters) {
    const bool is_value = parameter.kind == Parameter::Kind::value;
    if (is_value) {
      out->line("using {}_type = {};", parameter.name, parameter.type);
      out->line("{}", layout_assertion(parameter, parameter.name + "_type"));
    }
    arguments.push_back(parameter.name + "_given");
    parameters.push_back(
        fmt::format("{} {}", is_value ? "const " + parameter.name + "_type&" : parameter.type, arguments.back()));
  }
  out->line("{} auto {}({}) {{", specifiers, entry, fmt::join(parameters, ", "));
  out->line("return ({})({});", function->full_name, fmt::join(arguments, ", "));
  out->line("}}");
  out->blank();
  out->line("namespace detail = ::amr::detail;");
}

void FunctionEmitter::emit_reads(const Parameter& field, const std::vector<amr::detail::Read>& reads) {
  if (reads.empty()) return;
  out->line("constexpr detail::Read {}_reads[] = {{", field.name);
  for (const auto& read : reads) out->line("{{{}, {}, {}}},", read.first, read.count, spell(read.footprint));
  out->line("}};");
}

void FunctionEmitter::emit_export(const std::string& type, const std::string& symbol) {
  out->enter({"namespace amr::detail::generated"});
  out->line("extern constinit const {} {} = ::{}::info;", type, symbol, scope);
}

std::string FunctionEmitter::call(const std::string& place, const std::string& input) const {
  using Kind = Parameter::Kind;
  std::vector<std::string> arguments;
  for (const Parameter& parameter : function->parameters) {
    if (parameter.kind == Kind::in) arguments.push_back(parameter.name + input);
    if (parameter.is_written()) arguments.push_back(fmt::format("{}(&{}_value)", parameter.type, parameter.name));
    if (parameter.kind == Kind::point) arguments.push_back(fmt::format("{}({})", parameter.type, place));
    if (parameter.kind == Kind::value) arguments.push_back(parameter.name + "_value");
  }
  return fmt::format("{}({})", entry, fmt::join(arguments, ", "));
}

std::string FunctionEmitter::result(const std::string& place, const std::string& input) const {
  return function->role == Role::tag ? fmt::format("static_cast<int>({})", call(place, input)) : call(place, input);
}

bool FunctionEmitter::writes() const { return std::ranges::any_of(fields, &Parameter::is_written); }

std::string FunctionEmitter::reduction() const {
  return std::string("detail::Reduction::") +
         std::array{"none", "sum", "min", "max", "tag"}.at(static_cast<int>(function->role));
}

}  // namespace amrcc
