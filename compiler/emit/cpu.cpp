// A variable that stands for one of the user's has that name with a suffix, and the emitter's own have none.
#include "emit/cpu.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "emit/footprints.hpp"
#include "emit/text.hpp"

namespace amrcc {
namespace {

using Kind = Parameter::Kind;

/// The numbers of some components, each after a comma.
template <class Predicate>
std::string components_where(const Parameter& field, Predicate predicate) {
  std::string list;
  for (std::size_t component = 0; component < field.components.size(); ++component)
    if (predicate(field.components[component])) list += fmt::format(", {}", component);
  return list;
}

std::string written_components(const Parameter& field) {
  return components_where(field, [](const ComponentUse& use) { return use.written; });
}

bool has_halo(const Parameter& parameter) { return !reads_of(parameter).empty(); }

/// A field whose components are all read on one star is read where it lies. Any other is staged.
bool is_star(const Parameter& parameter) {
  const auto reads = reads_of(parameter);
  return reads.size() == 1 && reads.front().count == std::ssize(parameter.components) &&
         !has_diagonals(reads.front().footprint);
}

/// How far along y the staged fields are read: at least 1, or 0 if there are none.
int staged_reach(const Function& function) {
  int reach = 0;
  for (const Parameter& parameter : function.parameters) {
    if (!has_halo(parameter) || is_star(parameter)) continue;
    const Footprint all = amr::detail::extent(reads_of(parameter));
    reach = std::max({reach, 1, -all.lower[1], all.upper[1]});
  }
  return reach;
}

std::string reduction_of(Role role) {
  return std::string("detail::Reduction::") + std::array{"none", "sum", "min", "max", "tag"}.at(static_cast<int>(role));
}

/// Emits one function's code, in a namespace of its own.
class FunctionEmitter {
 public:
  FunctionEmitter(SourceWriter& out, const Function& function, const std::string& prefix)
      : out_(&out), function_(&function), scope_(prefix + function.symbol), entry_(prefix + "call") {
    for (const Parameter& parameter : function.parameters) {
      if (parameter.is_field()) fields_.push_back(&parameter);
      if (parameter.kind == Kind::value) values_.push_back(&parameter);
    }
  }

  void emit() {
    out_->enter({"namespace"});
    out_->blank();
    emit_footprint_comment(*out_, *function_);
    out_->enter({"namespace", "namespace " + scope_});
    emit_entry();
    out_->line("namespace detail = ::amr::detail;");
    out_->line("namespace cpu = ::amr::detail::cpu;");
    if (is_transfer(function_->role))
      emit_transfer();
    else
      emit_kernel();
  }

 private:
  /// It comes first, where no name of the emitter's can hide one of the user's.
  void emit_entry() {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const Parameter& parameter : function_->parameters) {
      const bool is_value = parameter.kind == Kind::value;
      if (is_value) {
        out_->line("using {}_type = {};", parameter.name, parameter.type);
        out_->line("{}", layout_assertion(parameter, parameter.name + "_type"));
      }
      arguments.push_back(parameter.name + "_given");
      parameters.push_back(
          fmt::format("{} {}", is_value ? "const " + parameter.name + "_type&" : parameter.type, arguments.back()));
    }
    out_->line("inline auto {}({}) {{", entry_, fmt::join(parameters, ", "));
    out_->line("return ({})({});", function_->full_name, fmt::join(arguments, ", "));
    out_->line("}}");
    out_->blank();
  }

  void emit_transfer() {
    const Parameter& source = function_->parameters.front();
    const bool prolongs = function_->role == Role::prolong;
    out_->line("[[gnu::flatten]] void loop(const detail::TransferRun& run) {{");
    out_->line("cpu::{}<{}, {}>(run, [](auto source{}) {{ return {}(source{}); }});", prolongs ? "prolong" : "restrict",
               source.element_type, function_->dimensions, prolongs ? ", [[maybe_unused]] auto child" : "", entry_,
               function_->parameters.size() > 1 ? ", child" : "");
    out_->line("}}");
    out_->line("constexpr detail::UserTransfer info{{{}, detail::element_of<{}>, {}, {}, loop}};",
               string_literal(function_->full_name), source.element_type, function_->dimensions,
               spell(amr::detail::extent(reads_of(source))));
    emit_export("UserTransfer");
  }

  void emit_kernel() {
    std::vector<std::string> uses;
    for (const Parameter* field : fields_) {
      const char* access = field->kind == Kind::in ? "in" : (field->kind == Kind::out ? "out" : "in_out");
      uses.push_back(
          fmt::format("{{detail::Access::{}{}}}", access, has_halo(*field) ? ", " + field->name + "_reads" : ""));
      if (!has_halo(*field)) continue;
      out_->line("constexpr detail::Read {}_reads[] = {{", field->name);
      for (const auto& read : reads_of(*field))
        out_->line("{{{}, {}, {}}},", read.first, read.count, spell(read.footprint));
      out_->line("}};");
    }
    out_->line("constexpr ::std::array<detail::FieldUse, {}> fields{{{}}};", uses.size(),
               uses.empty() ? "" : fmt::format("{{{}}}", fmt::join(uses, ", ")));
    out_->blank();
    emit_cells();
    const bool writes = std::ranges::any_of(fields_, &Parameter::is_written);
    if (writes) emit_rims();
    out_->line("constexpr detail::KernelInfo info{{{}, fields, {}, {}, cpu::variants<Cells>, {}}};",
               string_literal(function_->full_name), reduction_of(function_->role),
               reduces() ? fmt::format("detail::result_type_of<{}>", result_type()) : "{}",
               writes ? "rims" : "nullptr");
    emit_export("KernelInfo");
  }

  void emit_export(const char* type) {
    out_->enter({"namespace amr::detail::generated"});
    out_->line("extern constinit const {} {} = ::{}::info;", type, function_->symbol, scope_);
  }

  void emit_cells() {
    out_->line("template <int Edge>");
    out_->line("struct Cells {{");
    out_->line("using Shape = cpu::Shape<{}, Edge, {}>;", function_->dimensions, staged_reach(*function_));
    std::string scratch_bytes = "0";
    for (const Parameter* field : fields_) {
      if (!has_halo(*field)) continue;
      std::string reads;
      for (std::size_t i = 0; i < reads_of(*field).size(); ++i) reads += fmt::format(", {}_reads[{}]", field->name, i);
      out_->line("using {}_reader = cpu::{}<{}, Shape{}>;", field->name, is_star(*field) ? "Star" : "Staged",
                 field->element_type, reads);
      scratch_bytes += fmt::format(" + {}_reader::scratch_bytes", field->name);
    }
    out_->line("static constexpr ::std::size_t scratch_bytes = {};", scratch_bytes);
    out_->blank();
    out_->line("[[gnu::flatten]] static void run(const detail::TileRun& work) {{");
    emit_constants();
    if (scratch_bytes != "0") out_->line("::std::byte* scratch = work.scratch;");
    for (std::size_t number = 0; number < fields_.size(); ++number)
      if (has_halo(*fields_[number]))
        out_->line("{0}_reader {0}_field(work.fields[{1}], scratch);", fields_[number]->name, number);
    out_->line("for (::std::int64_t number = work.first; number < work.last; ++number) {{");
    emit_tile();
    out_->line("}}");
    out_->line("}}");
    out_->line("}};");
    out_->blank();
  }

  void emit_tile() {
    out_->line("const cpu::Tile<Shape> tile(work, number);");
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      const Parameter& field = *fields_[number];
      if (has_halo(field))
        out_->line("{}_field.start(tile);", field.name);
      else
        out_->line("const cpu::Direct<{}, Shape{}> {}_field(work.fields[{}], tile);", field.element_type,
                   components_where(field, [](const ComponentUse& use) { return use.read || use.written; }), field.name,
                   number);
    }
    if (reduces()) out_->line("cpu::Lanes<{}, {}, Shape> lanes;", reduction_of(function_->role), result_type());
    out_->line("#pragma GCC unroll 1");
    out_->line("for (int k = 0; k < Shape::depth; ++k) {{");
    for (const Parameter* field : fields_)
      if (has_halo(*field)) out_->line("{}_field.advance(k);", field->name);
    out_->line("#pragma GCC unroll 1");
    out_->line("for (int j = 0; j < Shape::height; ++j) {{");
    emit_row();
    out_->line("}}");
    out_->line("}}");
    if (reduces()) out_->line("lanes.finish(work, number);");
  }

  void emit_row() {
    for (const Parameter* field : fields_) {
      out_->line("const auto {0}_row = {0}_field.row(j, k);", field->name);
      if (field->is_written())
        out_->line("cpu::Results<{}, Shape{}> {}_results;", field->element_type, written_components(*field),
                   field->name);
    }
    std::size_t narrowest = sizeof(double);
    for (const Parameter* field : fields_) narrowest = std::min(narrowest, field->size);
    out_->line("cpu::row_loop<Shape::width, {}>([&](int i) {{", narrowest);
    for (const Parameter* field : fields_)
      if (field->is_written()) out_->line("{0} {1}_value = {1}_row.at(i)();", field->element_type, field->name);
    if (!reduces())
      out_->line("{};", call("tile", "_row.at(i)"));
    else
      out_->line("lanes.add(i, {});", function_->role == Role::tag
                                          ? fmt::format("static_cast<int>({})", call("tile", "_row.at(i)"))
                                          : call("tile", "_row.at(i)"));
    for (const Parameter* field : fields_)
      if (field->is_written()) out_->line("{0}_results.set(i, {0}_value);", field->name);
    out_->line("}});");
    for (const Parameter* field : fields_)
      if (field->is_written()) out_->line("{0}_field.store({0}_results, j, k);", field->name);
  }

  void emit_rims() {
    const int dimensions = function_->dimensions;
    out_->line("[[gnu::flatten]] void rims(const detail::RimRun& work) {{");
    emit_constants();
    out_->line("for (::std::int64_t number = work.first; number < work.last; ++number) {{");
    out_->line("const cpu::Rim<{}> rim(work, number);", dimensions);
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      const Parameter& field = *fields_[number];
      if (field.kind != Kind::out)
        out_->line("const cpu::Gathered<{0}, {1}> {2}_field(work.fields[{3}], rim, detail::extent(fields[{3}].reads));",
                   field.element_type, dimensions, field.name, number);
      if (field.is_written())
        out_->line("const cpu::Stored<{}, {}{}> {}_stored(work.fields[{}], rim);", field.element_type, dimensions,
                   written_components(field), field.name, number);
    }
    out_->line("rim.for_each_point([&](int i, int j, int k) {{");
    for (const Parameter* field : fields_)
      if (field->is_written())
        out_->line("{0} {1}_value = {1}_{2};", field->element_type, field->name,
                   field->kind == Kind::out ? "stored.load(i, j, k)" : "field.at(i, j, k)()");
    out_->line("{};", call("rim", "_field.at(i, j, k)"));
    for (const Parameter* field : fields_)
      if (field->is_written()) out_->line("{0}_stored.store({0}_value, i, j, k);", field->name);
    out_->line("}});");
    out_->line("}}");
    out_->line("}}");
    out_->blank();
  }

  /// Local copies, which the loops can see that no store changes.
  void emit_constants() {
    if (std::ranges::count(function_->parameters, Kind::point, &Parameter::kind) > 0)
      out_->line("const detail::LevelGrid grid = *work.grid;");
    for (std::size_t number = 0; number < values_.size(); ++number)
      out_->line("const auto {0}_value = cpu::argument<{0}_type>(work.arguments[{1}]);", values_[number]->name, number);
  }

  [[nodiscard]] std::string call(const char* region, const char* input) const {
    std::vector<std::string> arguments;
    for (const Parameter& parameter : function_->parameters) {
      if (parameter.kind == Kind::in) arguments.push_back(parameter.name + input);
      if (parameter.is_written()) arguments.push_back(fmt::format("{}(&{}_value)", parameter.type, parameter.name));
      if (parameter.kind == Kind::point)
        arguments.push_back(fmt::format("{}({}.place(grid, i, j, k))", parameter.type, region));
      if (parameter.kind == Kind::value) arguments.push_back(parameter.name + "_value");
    }
    return fmt::format("{}({})", entry_, fmt::join(arguments, ", "));
  }

  [[nodiscard]] bool reduces() const { return function_->role != Role::kernel; }
  [[nodiscard]] std::string result_type() const {
    return function_->role == Role::tag ? "int" : function_->result_type;
  }

  SourceWriter* out_;
  const Function* function_;
  std::string scope_;
  std::string entry_;
  std::vector<const Parameter*> fields_;
  std::vector<const Parameter*> values_;
};

}  // namespace

std::string emit_cpu(const KernelFile& file, const std::string& path) {
  SourceWriter out(path, file.path);
  for (const std::string& include : file.system_includes) out.line("{}", include);
  out.line("#include <amr/detail/cpu.hpp>");
  out.blank();
  out.enter({"namespace"});
  for (const std::string& name : file.overloaded_names) out.line("using {};", name);
  for (const Snippet& snippet : file.kernel_code)
    out.copy(snippet, snippet.extends_library ? Scope{} : Scope{"namespace"});
  out.resume_own_lines();
  for (const Function& function : file.functions) FunctionEmitter(out, function, file.private_prefix).emit();
  return out.finish();
}

}  // namespace amrcc
