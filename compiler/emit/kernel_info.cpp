#include "emit/kernel_info.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

std::span<const Target> other_targets(const KernelFile& file) { return std::span(file.targets).subspan(1); }

/// Returns the initialiser of a span of it. An array without entries cannot be written, and its span is empty.
std::string emit_array(SourceWriter& out, const char* type, const std::string& name,
                       const std::vector<std::string>& entries) {
  if (entries.empty()) return "{}";
  if (entries.size() == 1) {
    out.line("constexpr {} {}[] = {{{}}};", type, name, entries.front());
    return name;
  }
  out.line("constexpr {} {}[] = {{", type, name);
  for (const std::string& entry : entries) out.line("{},", entry);
  out.line("}};");
  return name;
}

}  // namespace

void emit_info_preamble(SourceWriter& out, const KernelFile& file) {
  for (const Target& target : other_targets(file)) {
    out.enter({"namespace amr::detail::" + target.back_end});
    out.line("struct Kernel;");
    out.line("struct Transfer;");
    out.enter({"namespace amr::detail::generated"});
    for (const Function& function : file.functions)
      out.line("extern const {}::{} {};", target.back_end, prolongs_or_restricts(function.role) ? "Transfer" : "Kernel",
               symbol_for(function, target));
  }
}

void InfoEmitter::emit_fields() {
  std::vector<std::string> uses;
  for (const Parameter* field : fields) {
    const bool only_reads = field->kind == Parameter::Kind::in || field->kind == Parameter::Kind::sample;
    const char* access = only_reads ? "in" : (field->kind == Parameter::Kind::out ? "out" : "in_out");
    const auto reads = reads_of(*field);
    emit_reads(*field, reads);
    std::string rest = field->on_surface ? ", true" : "";
    if (const auto number = static_cast<int>(field - function->parameters.data());
        function->form == Form::plain && function->flows.factors.contains(number))
      rest = fmt::format(", {}, {:#x}, {:#x}", field->on_surface, function->flows.factors.at(number),
                         function->flows.uses.at(number));
    uses.push_back(fmt::format("{{detail::Access::{}, {}, {}, detail::element_of<{}>{}}}", access,
                               reads.empty() ? "{}" : field->name + "_reads", string_literal(field->name),
                               field->element_type, rest));
  }
  emit_array(*out, "detail::FieldUse", "fields", uses);
}

void InfoEmitter::emit(const std::string& host_code) {
  std::vector<std::string> code{fmt::format("{{::amr::Device::{}, &{}}}", file_->targets.front().back_end, host_code)};
  for (const Target& target : other_targets(*file_))
    code.push_back(
        fmt::format("{{::amr::Device::{}, &detail::generated::{}}}", target.back_end, symbol_for(*function, target)));
  emit_array(*out, "detail::Implementation", "implementations", code);
  if (!prolongs_or_restricts(function->role)) return emit_kernel_info();

  const Parameter& source = function->parameters.front();
  out->line("constexpr detail::UserTransfer info{{{}, detail::element_of<{}>, {}, {}, implementations}};",
            string_literal(function->full_name), source.element_type, function->dimensions,
            spell(amr::detail::extent(reads_of(source))));
  emit_export("UserTransfer", function->symbol);
}

void InfoEmitter::emit_kernel_info() {
  const std::string guarded_span = emit_guarded();
  const std::string fluxes_span = emit_fluxes();
  const std::string arguments_span = emit_arguments();
  // What lowering has derived from a function has other parameters.
  const bool has_paths = function->form == Form::plain;
  const std::string parts_span = has_paths ? emit_argument_parts() : "{}";
  const std::string paths_span = has_paths ? emit_paths() : "{}";
  const bool has_upper_points = !function->symbol_on_upper_points.empty();
  if (has_upper_points) out->line("constexpr unsigned unseen_axes[] = {{{}}};", fmt::join(function->unseen_axes, ", "));
  const Traffic traffic = traffic_of(*function);

  out->line("constexpr detail::KernelInfo info{{");
  out->line(".name = {},", string_literal(function->full_name));
  out->line(".fields = {},", fields.empty() ? "{}" : "fields");
  out->line(".reduction = {},", reduction());
  out->line(".result = {},", reduces() ? fmt::format("detail::result_type_of<{}>", result_type()) : "{}");
  out->line(".implementations = implementations,");
  out->line(".dimensions = {},", function->dimensions);
  out->line(".bytes_per_point = {},", traffic.read + traffic.written);
  out->line(".sweeps = {},", function->form == Form::sweep);
  if (marches()) out->line(".march = {},", march());
  out->line(".checked = {},", checked);
  out->line(".guarded = {},", guarded_span);
  out->line(".fluxes = {},", fluxes_span);
  out->line(".arguments = {},", arguments_span);
  out->line(".argument_parts = {},", parts_span);
  out->line(".paths = {},", paths_span);
  if (has_upper_points) {
    out->line(".on_upper_points = &detail::generated::{},", function->symbol_on_upper_points);
    out->line(".unseen_axes = unseen_axes,");
  }
  if (const Parameter* particle = function->particle())
    out->line(".particle = {{{}, {}}},", !particle->is_constant, function->stated_reach.value_or(1));
  out->line("}};");
  emit_export("KernelInfo", function->symbol);
}

std::string InfoEmitter::emit_guarded() {
  std::vector<std::string> entries;
  for (const Parameter* parameter : guarded())
    entries.push_back(fmt::format("{{{}, {}, {}, {}}}", string_literal(parameter->name),
                                  parameter->is_field() ? number_of_field(*parameter) : -1, tag_of(std::ssize(entries)),
                                  parameter->entry_bytes > 0));
  return emit_array(*out, "detail::GuardedParameter", "guarded", entries);
}

std::string InfoEmitter::emit_fluxes() {
  std::vector<std::string> fluxes;
  const std::vector<std::uint64_t>& used = function->flows.used_by_stages;
  for (const Stage& stage : function->stages) {
    if (stage.flux_axis < 0) continue;
    std::vector<std::ptrdiff_t> numbers;
    numbers.reserve(stage.fields.size());
    for (const int parameter : stage.fields) numbers.push_back(number_of_field(function->parameters[parameter]));
    out->line("constexpr int fields_of_flux_{}[] = {{{}}};", fluxes.size(), fmt::join(numbers, ", "));
    fluxes.push_back(fmt::format("{{{}, {{false, {}, {}}}, &detail::generated::{}, fields_of_flux_{}, {:#x}}}",
                                 stage.flux_axis, stage.number_bytes, stage.numbers, stage.symbol_on_faces,
                                 fluxes.size(), used.empty() ? 0 : used[&stage - function->stages.data()]));
  }
  return emit_array(*out, "detail::FluxUse", "fluxes", fluxes);
}

std::string InfoEmitter::emit_arguments() {
  std::vector<std::string> arguments;
  for (const Parameter* value : values) {
    std::vector<std::string> runs;
    runs.reserve(value->value_bytes.size());
    for (const auto& [first, count, mask] : value->value_bytes)
      runs.push_back(fmt::format("{{{}, {}, {:#x}}}", first, count, mask));
    const std::string bytes = emit_array(*out, "detail::ValueBytes", value->name + "_bytes", runs);
    arguments.push_back(fmt::format("{{sizeof({}_type), {}, {}}}", value->name, value->entry_bytes, bytes));
  }
  return emit_array(*out, "detail::ArgumentSize", "arguments", arguments);
}

std::string InfoEmitter::emit_argument_parts() {
  std::vector<std::string> parts;
  parts.reserve(function->flows.arguments.size());
  for (const auto& [number, byte, bytes] : function->flows.arguments) {
    const Parameter& parameter = function->parameters[number];
    const auto argument =
        parameter.is_field() ? ~number_of_field(parameter) : std::ranges::find(values, &parameter) - values.begin();
    parts.push_back(fmt::format("{{{}, {}, {}}}", argument, byte, bytes));
  }
  return emit_array(*out, "detail::ArgumentPart", "argument_parts", parts);
}

std::string InfoEmitter::emit_paths() {
  const auto number_of = [&](int source) {
    const std::ptrdiff_t stage = source - static_cast<std::ptrdiff_t>(function->declared_count);
    if (stage < 0) return number_of_field(function->parameters[source]);
    return std::ssize(fields) + std::ranges::count_if(std::span(function->stages).first(stage),
                                                      [](const Stage& each) { return each.flux_axis >= 0; });
  };
  std::vector<std::string> paths;
  paths.reserve(function->flows.paths.size());
  for (const auto& [from, to, through] : function->flows.paths)
    paths.push_back(fmt::format("{{{}, {}, {:#x}}}", number_of(from), number_of(to), through));
  if (paths.empty()) return "{}";
  out->line("constexpr detail::InputPath paths[] = {{{}}};", fmt::join(paths, ", "));
  return "paths";
}

std::ptrdiff_t InfoEmitter::number_of_field(const Parameter& field) const {
  return std::ranges::find(fields, &field) - fields.begin();
}

}  // namespace amrcc
