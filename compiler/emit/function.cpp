#include "emit/function.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/xxhash.h>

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
  const auto guards_an_accessor = [](const Function& function) {
    return std::ranges::any_of(function.parameters,
                               [](const Parameter& each) { return each.is_unproved && each.entry_bytes == 0; });
  };
  if (std::ranges::any_of(file.functions, guards_an_accessor)) out.line("#define AMR_DETAIL_CHECKED");
  if (std::ranges::any_of(file.functions, [](const Function& function) { return !function.stages.empty(); }))
    out.line("#define AMR_DETAIL_STAGES");
}

void emit_user_code(SourceWriter& out, const CodeCopy& code, const Scope& around) {
  out.blank();
  out.enter(around);
  for (const std::string& name : code.overloaded_names) out.line("using {};", name);
  for (const Snippet& snippet : code.snippets) out.copy(snippet, snippet.extends_library ? Scope{} : around);
  out.resume_own_lines();
}

FunctionEmitter::FunctionEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
    : out(&writer),
      function(&described),
      checked(file.checked),
      fast_edges(file.fast_edges),
      scope(file.private_prefix + described.symbol),
      entry(file.private_prefix + "call") {
  for (const Parameter& parameter : described.parameters) {
    if (parameter.is_field()) fields.push_back(&parameter);
    if (parameter.kind == Parameter::Kind::value) values.push_back(&parameter);
  }
}

void FunctionEmitter::begin(const Scope& around, const char* specifiers) {
  out->enter(around);
  out->blank();
  emit_footprint_comment(*out, *function);
  Scope own = around;
  own.push_back("namespace " + scope);
  out->enter(own);

  // The entries come first, where no name of the emitter's can hide one of the user's.
  for (const Parameter* value : values) {
    out->line("using {}_type = {};", value->name, value->entry_bytes == 0 ? value->type : "::amr::detail::TableView");
    out->line("{}", layout_assertion(*value, value->name + "_type"));
  }
  if (const Parameter* particle = function->particle()) {
    out->line("using {}_type = {};", particle->name, particle->element_type);
    out->line("{}", layout_assertion(*particle, particle->name + "_type"));
  }
  emit_entry(specifiers, entry, function->parameters, function->statement);
  for (std::size_t number = 0; number < function->stages.size(); ++number) {
    const Stage& stage = function->stages[number];
    out->line("using {}_result_{} = {};", entry, number, stage.result_type);
    emit_entry(specifiers, fmt::format("{}_stage_{}", entry, number), stage.parameters, stage.statement);
  }
  out->blank();
  out->line("namespace detail = ::amr::detail;");
}

void FunctionEmitter::emit_entry(const char* specifiers, const std::string& name,
                                 const std::vector<Parameter>& parameters, const std::string& statement) {
  std::vector<std::string> declared;
  for (const Parameter& parameter : parameters) {
    const bool is_value = parameter.kind == Parameter::Kind::value && parameter.entry_bytes == 0;
    declared.push_back(
        fmt::format("{} {}_given", is_value ? "const " + parameter.name + "_type&" : parameter.type, parameter.name));
  }
  out->line("{} auto {}({}) {{", specifiers, name, fmt::join(declared, ", "));
  out->line("{}", statement);
  out->line("}}");
}

void FunctionEmitter::emit_reads(const Parameter& field, const std::vector<amr::detail::Read>& reads) {
  if (reads.empty()) return;
  out->line("constexpr detail::Read {}_reads[] = {{", field.name);
  for (const auto& read : reads) out->line("{{{}, {}, {}}},", read.first, read.count, spell(read.footprint));
  out->line("}};");
}

void FunctionEmitter::emit_export(const std::string& type, const std::string& symbol, const std::string& qualifier) {
  out->enter({"namespace amr::detail::generated"});
  out->line("extern constinit const {} {} = {}::{}::info;", type, symbol, qualifier, scope);
}

std::string FunctionEmitter::watched(const Parameter& parameter, std::string reader, const std::string& place,
                                     const Footprint& uses, bool is_silent) const {
  if (parameter.entry_bytes > 0) reader = fmt::format("{}({})", parameter.type, reader);
  if (!parameter.is_unproved || guards == Guards::none) return reader;
  const std::vector<const Parameter*> all = guarded();
  // A stage's point stands for the kernel's.
  const auto found = std::ranges::find_if(all, [&](const Parameter* each) {
    return parameter.kind == Parameter::Kind::point ? each->kind == parameter.kind : each->name == parameter.name;
  });
  const int reach = function->stated_reach.value_or(amr::detail::max_reach);
  Footprint allowed;
  for (int axis = 0; axis < (parameter.on_surface ? 2 : 3); ++axis) {
    allowed.lower[axis] = -reach - uses.lower[axis];
    allowed.upper[axis] = reach - uses.upper[axis];
  }
  return fmt::format("detail::Guarded::by({{{}, {}, {{{}}}, {{{}}}{}}}, {})", place,
                     is_silent ? 0 : tag_of(found - all.begin()), fmt::join(allowed.lower, ", "),
                     fmt::join(allowed.upper, ", "), guards == Guards::note ? ", &noted" : "", reader);
}

int FunctionEmitter::tag_of(std::ptrdiff_t number) const {
  return static_cast<int>((llvm::xxHash64(function->symbol) >> 34) + number + 1);
}

std::string FunctionEmitter::call(const std::string& place, const Input& input) const {
  using Kind = Parameter::Kind;
  std::vector<std::string> arguments;
  for (const Parameter& parameter : function->parameters) {
    std::string argument = parameter.kind == Kind::in ? input.of(parameter) : parameter.name + "_value";
    if (parameter.kind == Kind::in && finds_stages)
      argument = fmt::format("detail::Staging::attach(stages, {}, {})", arguments.size(), argument);
    if (parameter.is_written()) argument = fmt::format("{}(&{})", parameter.type, argument);
    if (parameter.kind == Kind::point) argument = fmt::format("{}({})", parameter.type, place);
    arguments.push_back(watched(parameter, argument, place, {}, function->defers_checks));
  }
  return fmt::format("{}({})", entry, fmt::join(arguments, ", "));
}

std::string FunctionEmitter::stage_call(std::size_t number, const std::string& place, const Input& input,
                                        const std::string& by) const {
  using Kind = Parameter::Kind;
  const Stage& stage = function->stages[number];
  const std::string there = fmt::format("detail::place_of_stage({}, {}, {})", place, by, stage.flux_axis);
  std::vector<std::string> arguments;
  for (const Parameter& parameter : stage.parameters) {
    std::string argument = parameter.name + "_value";
    if (parameter.kind == Kind::in) argument = fmt::format("detail::Staging::moved({}, {})", input.of(parameter), by);
    if (parameter.kind == Kind::point) argument = fmt::format("{}({})", parameter.type, there);
    arguments.push_back(watched(parameter, argument, there, stage.calls, stage.defers_checks));
  }
  return fmt::format("{}_stage_{}({})", entry, number, fmt::join(arguments, ", "));
}

std::string FunctionEmitter::staged_functions(bool only_fluxes) const {
  std::uint64_t functions = 0;
  for (const Stage& stage : function->stages)
    if (!only_fluxes || stage.flux_axis >= 0) functions |= std::uint64_t{1} << stage.function;
  return fmt::format("{:#x}", functions);
}

std::string FunctionEmitter::stage_key(std::size_t number) const {
  std::vector<std::string> key;
  for (const auto& part : function->stages[number].key) key.push_back(part ? std::to_string(*part) : "detail::any_key");
  return fmt::format("{}", fmt::join(key, ", "));
}

std::string FunctionEmitter::result(const std::string& place, const Input& input) const {
  return function->role == Role::tag ? fmt::format("static_cast<int>({})", call(place, input)) : call(place, input);
}

std::vector<const Parameter*> FunctionEmitter::guarded() const {
  std::vector<const Parameter*> watched;
  for (const Parameter& parameter : function->parameters)
    if (parameter.is_unproved) watched.push_back(&parameter);
  return watched;
}

bool FunctionEmitter::writes_upper_faces() const {
  return std::ranges::any_of(fields, &Parameter::is_written) &&
         std::ranges::none_of(function->stages, [](const Stage& stage) { return stage.flux_axis >= 0; });
}

const char* FunctionEmitter::march() const {
  if (!marches()) return "detail::March::none";
  return function->march == amr::detail::March::upward ? "detail::March::upward" : "detail::March::downward";
}

bool FunctionEmitter::has_surface() const { return std::ranges::any_of(fields, &Parameter::on_surface); }

std::string FunctionEmitter::reduction() const {
  switch (function->role) {
    case Role::sum:
      return "detail::Reduction::sum";
    case Role::min:
      return "detail::Reduction::min";
    case Role::max:
      return "detail::Reduction::max";
    case Role::tag:
      return "detail::Reduction::tag";
    default:
      return "detail::Reduction::none";
  }
}

}  // namespace amrcc
