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

void emit_settings(SourceWriter& out, const KernelFile& file) {
  if (file.checked) out.line("#define AMR_DETAIL_CHECKED");
}

void emit_user_code(SourceWriter& out, const CodeCopy& code) {
  out.blank();
  out.enter({"namespace"});
  for (const std::string& name : code.overloaded_names) out.line("using {};", name);
  for (const Snippet& snippet : code.snippets)
    out.copy(snippet, snippet.extends_library ? Scope{} : Scope{"namespace"});
  out.resume_own_lines();
}

FunctionEmitter::FunctionEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
    : out(&writer),
      function(&described),
      checked(file.checked),
      scope(file.private_prefix + described.symbol),
      entry(file.private_prefix + "call") {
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
    const bool is_value = parameter.kind == Parameter::Kind::value && parameter.entry_bytes == 0;
    if (parameter.kind == Parameter::Kind::value) {
      out->line("using {}_type = {};", parameter.name, is_value ? parameter.type : "::amr::detail::TableView");
      out->line("{}", layout_assertion(parameter, parameter.name + "_type"));
    }
    arguments.push_back(parameter.name + "_given");
    parameters.push_back(
        fmt::format("{} {}", is_value ? "const " + parameter.name + "_type&" : parameter.type, arguments.back()));
  }
  out->line("{} auto {}({}) {{", specifiers, entry, fmt::join(parameters, ", "));
  const std::span declared = std::span(arguments).first(function->declared().size());
  const std::string invocation = fmt::format("({})({})", function->full_name, fmt::join(declared, ", "));
  if (function->sweeps)
    out->line("if ((({0}.index(0) + {0}.index(1) + {0}.index(2)) & 1) == {1}) {2}() = {3};", arguments[declared.size()],
              arguments[declared.size() + 1], arguments.back(), invocation);
  else
    out->line("return {};", invocation);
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
  const std::vector<const Parameter*> watched = guarded();
  std::vector<std::string> arguments;
  for (const Parameter& parameter : function->parameters) {
    if (parameter.kind == Kind::in) arguments.push_back(parameter.name + input);
    if (parameter.is_written()) arguments.push_back(fmt::format("{}(&{}_value)", parameter.type, parameter.name));
    if (parameter.kind == Kind::point) arguments.push_back(fmt::format("{}({})", parameter.type, place));
    if (parameter.kind == Kind::value) arguments.push_back(parameter.name + "_value");
    if (parameter.entry_bytes > 0) arguments.back() = fmt::format("{}({})", parameter.type, arguments.back());
    if (const auto found = std::ranges::find(watched, &parameter); found != watched.end())
      arguments.back() = fmt::format("detail::Guarded::by({{{}, {}, {}}}, {})", place, found - watched.begin(),
                                     function->stated_reach.value_or(0), arguments.back());
  }
  return fmt::format("{}({})", entry, fmt::join(arguments, ", "));
}

std::string FunctionEmitter::result(const std::string& place, const std::string& input) const {
  return function->role == Role::tag ? fmt::format("static_cast<int>({})", call(place, input)) : call(place, input);
}

std::vector<const Parameter*> FunctionEmitter::guarded() const {
  std::vector<const Parameter*> watched;
  for (const Parameter& parameter : function->parameters)
    if (checked && (parameter.entry_bytes > 0 || (parameter.kind == Parameter::Kind::in && function->stated_reach)))
      watched.push_back(&parameter);
  return watched;
}

bool FunctionEmitter::writes() const { return std::ranges::any_of(fields, &Parameter::is_written); }

std::string FunctionEmitter::reduction() const {
  return std::string("detail::Reduction::") +
         std::array{"none", "sum", "min", "max", "tag"}.at(static_cast<int>(function->role));
}

}  // namespace amrcc
