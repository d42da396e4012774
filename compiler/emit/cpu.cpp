#include "emit/cpu.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/footprints.hpp"
#include "emit/function.hpp"
#include "emit/kernel_info.hpp"
#include "emit/particles.hpp"

namespace amrcc {
namespace {

bool has_halo(const Parameter& parameter) { return !reads_of(parameter).empty(); }

const char* shape_of(const Parameter& field) { return field.on_surface ? "typename Shape::Surface" : "Shape"; }
const char* plane_of(const Parameter& field) { return field.on_surface ? "0" : "k"; }

/// A field whose components are all read on one star is read where it lies. Any other is staged, and so is one
/// that a stage reads, around points other than the kernel's own.
bool is_star(const Function& function, const Parameter& parameter) {
  const auto number = static_cast<int>(&parameter - function.parameters.data());
  if (std::ranges::any_of(function.stages, [&](const Stage& stage) { return stage.fields.contains(number); }))
    return false;
  const auto reads = reads_of(parameter);
  return reads.size() == 1 && reads.front().count == std::ssize(parameter.components) &&
         !has_diagonals(reads.front().footprint);
}

/// How far along y the staged fields are read: at least 1, or 0 if there are none.
int staged_reach(const Function& function) {
  int reach = 0;
  for (const Parameter& parameter : function.parameters) {
    if (!has_halo(parameter) || is_star(function, parameter) || parameter.on_surface) continue;
    const Footprint all = amr::detail::extent(reads_of(parameter));
    reach = std::max({reach, 1, -all.lower[1], all.upper[1]});
  }
  return reach;
}

/// Whether its fluxes cost less to compute for both cells of a face than to pass through the cache.
bool has_light_fluxes(const Function& function) {
  constexpr int most_cost_of_a_call = 4;
  return !function.stages.empty() && function.role == Role::kernel && function.form == Form::plain &&
         std::ranges::all_of(function.stages, [](const Stage& stage) { return stage.flux_axis >= 0; }) &&
         std::ranges::none_of(function.parameters, &Parameter::is_unproved) && !function.flops_may_be_more &&
         function.cost_of_stage_calls <= 2 * most_cost_of_a_call * std::ssize(function.stages);
}

bool gives_point_to_stage(const Function& function) {
  return std::ranges::any_of(function.stages, [](const Stage& stage) {
    return std::ranges::any_of(stage.arguments, [](const StageArgument& argument) {
      const auto* shifted = std::get_if<StageArgument::Shifted>(&argument.origin);
      return shifted != nullptr && !shifted->field;
    });
  });
}

class CpuEmitter : FunctionEmitter {
 public:
  CpuEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
      : FunctionEmitter(writer, described, file),
        file_(&file),
        info_(writer, described, file),
        particles_(writer, described, file) {}

  void emit() {
    begin({"namespace"}, "inline");
    out->line("namespace cpu = ::amr::detail::cpu;");
    if (prolongs_or_restricts(function->role))
      emit_prolongation_or_restriction();
    else if (function->particle() != nullptr)
      emit_particles();
    else
      emit_kernel();
    info_.emit("code");
  }

 private:
  void emit_prolongation_or_restriction() {
    const bool prolongs = function->role == Role::prolong;
    out->line("[[gnu::flatten]] void loop(const detail::TransferRun& run) {{");
    out->line("cpu::{}<{}, {}>(run, [](auto source{}) {{ return {}(source{}); }});", prolongs ? "prolong" : "restrict",
              function->parameters.front().element_type, function->dimensions,
              prolongs ? ", [[maybe_unused]] auto child" : "", entry, function->parameters.size() > 1 ? ", child" : "");
    out->line("}}");
    out->line("constexpr cpu::Transfer code{{loop}};");
  }

  void emit_particles() {
    info_.emit_fields();
    out->line("[[gnu::flatten]] void particles(const detail::ParticleRun& work) {{");
    emit_arguments();
    particles_.emit_loop("cpu", "work");
    out->line("}}");
    out->line("constexpr cpu::Kernel code{{{{}}, nullptr, particles}};");
  }

  void emit_kernel() {
    info_.emit_fields();
    out->blank();
    if (!function->runs_on_planes()) emit_cells("Cells");
    const auto variants = [&](const char* loops) {
      return fast_edges == all_edges ? fmt::format("cpu::variants<{}>", loops)
                                     : fmt::format("cpu::variants<{}, {}>", loops, fast_edges);
    };
    std::string unshared;
    if (has_light_fluxes(*function) && fast_edges != 0) {
      Function plain = *function;
      plain.stages.clear();
      CpuEmitter(*out, plain, *file_).emit_cells("Unshared");
      unshared = fmt::format(", nullptr, {}, {}", variants("Unshared"), gives_point_to_stage(*function));
    }
    if (writes_upper_faces()) emit_upper_faces();
    out->line("constexpr cpu::Kernel code{{{}, {}{}}};", function->runs_on_planes() ? "{}" : variants("Cells"),
              writes_upper_faces() ? "upper_faces" : "nullptr", unshared);
  }

  void emit_cells(const char* name) {
    out->line("template <int Edge>");
    out->line("struct {} {{", name);
    out->line("using Shape = cpu::Shape<{}, Edge, cpu::Demands{{{}, {}, {}, {}}}{}>;", function->dimensions,
              staged_reach(*function), traffic_of(*function).arrays, narrowest(), is_light(),
              marches() ? fmt::format(", {}", march()) : "");
    std::vector<std::string> scratch{"0"};
    for (const Parameter* field : fields) {
      if (!has_halo(*field)) continue;
      std::string reads;
      for (std::size_t i = 0; i < reads_of(*field).size(); ++i) reads += fmt::format(", {}_reads[{}]", field->name, i);
      out->line("using {}_reader = cpu::{}<{}, {}{}>;", field->name, is_star(*function, *field) ? "Star" : "Staged",
                field->element_type, shape_of(*field), reads);
      if (!is_star(*function, *field)) scratch.push_back(fmt::format("{}_reader::scratch_bytes", field->name));
    }
    std::vector<std::string> stage_rows;
    std::string first_byte = "0";
    for (std::size_t number = 0; number < function->stages.size(); ++number) {
      const Stage& stage = function->stages[number];
      out->line("using Stage{0} = cpu::Stage<{1}_result_{0}, Shape, detail::Footprint{2}, {3}>;  // {4}", number, entry,
                spell(stage.calls), stage.flux_axis, stage.name);
      out->line("static constexpr ::std::int64_t key{}[] = {{{}}};", number, stage_key(number));
      stage_rows.push_back(fmt::format("Stage{0}::rows_for({1}, key{0}, {2})", number, stage.function, first_byte));
      scratch.push_back(fmt::format("Stage{}::scratch_bytes", number));
      first_byte += " + " + scratch.back();
    }
    if (!stage_rows.empty())
      out->line("static constexpr detail::StageRows stage_rows[] = {{{}}};", fmt::join(stage_rows, ", "));
    out->line("static constexpr ::std::size_t scratch_bytes = {};", fmt::join(scratch, " + "));
    out->blank();
    out->line("[[gnu::flatten]] static void run(const detail::TileRun& work) {{");
    emit_constants();
    if (scratch.size() > 1) out->line("::std::byte* scratch = work.scratch;");
    for (std::size_t number = 0; number < fields.size(); ++number)
      if (has_halo(*fields[number]))
        out->line("{0}_reader {0}_field(work.fields[{1}]{2});", fields[number]->name, number,
                  is_star(*function, *fields[number]) ? "" : ", scratch");
    if (!stage_rows.empty()) out->line("const ::std::byte* stage_buffers = scratch;");
    for (int number = 0, flux = 0; number < std::ssize(function->stages); ++number)
      out->line("Stage{0} stage{0}({1}, scratch);", number,
                function->stages[number].flux_axis < 0 ? "nullptr" : fmt::format("work.fluxes + {}", flux++));
    out->line("for (::std::int64_t number = work.first; number < work.last; ++number) {{");
    emit_tile();
    out->line("}}");
    out->line("}}");
    out->line("}};");
    out->blank();
  }

  /// Nothing in it is `const`, since GCC would keep such a struct in memory, and store to it in every row.
  void emit_tile() {
    out->line("cpu::Tile<Shape> tile(work, number);");
    if (has_surface()) out->line("cpu::Tile<typename Shape::Surface> surface(tile);");
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (has_halo(field))
        out->line("{}_field.start({});", field.name, tile_of(field));
      else
        out->line("cpu::Direct<{}, {}, {}{}> {}_field(work.fields[{}], {});", field.element_type, shape_of(field),
                  field.kind == Parameter::Kind::out && !field.on_surface, used_components(field), field.name, number,
                  tile_of(field));
    }
    if (reduces()) out->line("cpu::Lanes<{}, {}, Shape> lanes;", reduction(), result_type());
    out->line("#pragma GCC unroll 1");
    if (function->march == amr::detail::March::downward)
      out->line("for (int k = tile.depth() - 1; k >= 0; --k) {{");
    else
      out->line("for (int k = 0; k < tile.depth(); ++k) {{");
    if (knows_layers()) out->line("const cpu::NearLayers layers(grid, tile.origin[2] + k);");
    for (const Parameter* field : fields)
      if (has_halo(*field)) out->line("{}_field.advance({});", field->name, plane_of(*field));
    out->line("#pragma GCC unroll 1");
    out->line("for (int j = 0; j < Shape::height; ++j) {{");
    emit_row();
    out->line("}}");
    out->line("}}");
    if (reduces()) out->line("lanes.finish(work, number);");
  }

  void emit_row() {
    for (const Parameter* field : fields) {
      if (is_star(*function, *field)) {
        out->line("typename {0}_reader::Room {0}_room;", field->name);
        out->line("auto {0}_row = {0}_field.row(j, {0}_room);", field->name);
      } else {
        out->line("auto {0}_row = {0}_field.row(j, {1});", field->name, plane_of(*field));
      }
    }
    const std::string place = knows_layers() ? "tile.place(grid, i, j, k, layers.own())" : "tile.place(grid, i, j, k)";
    for (std::size_t number = 0; number < function->stages.size(); ++number) {
      out->line("stage{}.prepare(grid, tile, j, k, [&](int i, int dy, int dz, const detail::Layer* near) {{", number);
      out->line("return {};", stage_call(number, "tile.place(grid, i, j, k, near)", {"_row.at(i)"}, "{0, dy, dz}"));
      out->line("}});");
    }
    finds_stages = !function->stages.empty();
    if (!checked && !guarded().empty()) emit_trial(place);
    out->line("::std::ptrdiff_t first = 0;");
    out->line("do {{");
    emit_piece(place);
    out->line("}} while (cpu::next_piece<Shape>(first));");
    guards = Guards::report;
  }

  void emit_piece(const std::string& place) {
    for (const Parameter* field : fields) {
      if (!field->on_surface) out->line("{}_field.keep_pace(first, j, k);", field->name);
      if (field->is_written())
        out->line("cpu::Results<{}, Shape::piece{}> {}_results;", field->element_type, written_components(*field),
                  field->name);
    }
    out->line("cpu::row_loop<Shape::piece, {}, {}>([&](int lane) {{", narrowest(), is_light());
    out->line("const ::std::ptrdiff_t at = first + lane;");
    out->line("[[maybe_unused]] const int i = static_cast<int>(first) + lane;");
    emit_point_values();
    if (reduces())
      out->line("lanes.add(at, {});", result(place, {"_row.at(at)"}));
    else
      out->line("{};", call(place, {"_row.at(at)"}));
    for (const Parameter* field : fields)
      if (field->is_written()) out->line("{0}_results.set(lane, {0}_value);", field->name);
    out->line("}});");
    for (const Parameter* field : fields)
      if (field->is_written()) out->line("{0}_field.store({0}_results, first, j, {1});", field->name, plane_of(*field));
  }

  [[nodiscard]] std::size_t narrowest() const {
    std::size_t bytes = sizeof(double);
    for (const Parameter* field : fields) bytes = std::min(bytes, field->size);
    return bytes;
  }
  [[nodiscard]] bool is_light() const { return function->flops <= 48 && !checked; }

  [[nodiscard]] bool has_point() const {
    return std::ranges::count(function->parameters, Parameter::Kind::point, &Parameter::kind) > 0;
  }
  [[nodiscard]] bool knows_layers() const { return function->dimensions == 3 && has_point(); }

  void emit_point_values() {
    for (const Parameter* field : fields)
      if (field->is_written()) out->line("{0} {1}_value = {1}_row.at(at)();", field->element_type, field->name);
    if (finds_stages)
      out->line("const detail::Stages stages{{{}, stage_rows, {}, {{i, j, k}}, stage_buffers}};", staged_functions(),
                function->stages.size());
  }

  /// A guard in the loop over points would keep it from vectorising. So the row is first run under its guards with the
  /// results dropped, which leaves little but the comparisons, and then without them.
  void emit_trial(const std::string& place) {
    out->line("int noted = 0;");
    out->line("#pragma GCC unroll 1");
    out->line("for (int i = 0, at = 0; i < Shape::width; at = ++i) {{");
    emit_point_values();
    guards = Guards::note;
    out->line("{};", call(place, {"_row.at(i)"}));
    guards = Guards::none;
    out->line("}}");
    out->line("if (noted != 0) [[unlikely]] {{");
    out->line("detail::report_fault(tile.place(grid, 0, j, k), noted, detail::Fault::somewhere, {{}});");
    out->line("continue;");
    out->line("}}");
  }

  void emit_upper_faces() {
    finds_stages = false;
    const int dimensions = function->dimensions;
    out->line("// The upper nodes or faces of each block, which lie beyond its cells.");
    out->line("[[gnu::flatten]] void upper_faces(const detail::UpperSideRun& work) {{");
    emit_constants();
    out->line("for (::std::int64_t number = work.first; number < work.last; ++number) {{");
    out->line("const cpu::UpperSide<{}> upper(work, number);", dimensions);
    if (has_surface()) out->line("const cpu::UpperSide<2> surface(upper);");
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (field.kind != Parameter::Kind::out)
        out->line("const cpu::Gathered<{0}, {1}> {2}_field(work.fields[{3}], {4}, detail::extent(fields[{3}].reads));",
                  field.element_type, field.dimensions, field.name, number, side_of(field));
      if (field.is_written())
        out->line("const cpu::Stored<{}, {}{}> {}_stored(work.fields[{}], {});", field.element_type, field.dimensions,
                  written_components(field), field.name, number, side_of(field));
    }
    if (marches()) {
      out->line("upper.for_each_column([&](int i, int j) {{");
      emit_upper_loads(true);
      if (function->march == amr::detail::March::upward)
        out->line("for (int k = 0; k < upper.size[2]; ++k) {{");
      else
        out->line("for (int k = upper.size[2] - 1; k >= 0; --k) {{");
    } else {
      out->line("upper.for_each_point([&](int i, int j, int k) {{");
    }
    emit_upper_loads(false);
    out->line("{};", call("upper.place(grid, i, j, k)", {"_field.at(i, j, k)", "_field.at(i, j, 0)"}));
    emit_upper_stores(false);
    if (marches()) out->line("}}");
    emit_upper_stores(true);
    out->line("}});");
    out->line("}}");
    out->line("}}");
    out->blank();
  }

  /// A column may have begun in another launch, so the surface comes from where it is stored if it can.
  void emit_upper_loads(bool on_surface) {
    for (const Parameter* field : fields) {
      if (!field->is_written() || field->on_surface != on_surface) continue;
      const std::string before = fmt::format("{}_field.at(i, j, {})()", field->name, plane_of(*field));
      const bool is_out = field->kind == Parameter::Kind::out;
      const std::string stored =
          fmt::format("{}_stored.load(i, j, {}{})", field->name, plane_of(*field), is_out ? "" : ", " + before);
      out->line("{} {}_value = {};", field->element_type, field->name, is_out || on_surface ? stored : before);
    }
  }

  void emit_upper_stores(bool on_surface) {
    for (const Parameter* field : fields)
      if (field->is_written() && field->on_surface == on_surface)
        out->line("{0}_stored.store({0}_value, i, j, {1});", field->name, plane_of(*field));
  }

  /// Local copies, which the loops can see that no store changes. GCC would not take a `const` struct apart, and a
  /// loop that copies one whole stays scalar.
  void emit_constants() {
    if (has_point() || !guarded().empty() || !function->stages.empty())
      out->line("const detail::LevelGrid grid = *work.grid;");
    emit_arguments();
  }

  void emit_arguments() {
    // GCC takes a struct apart into registers only if it is not const. One that is too large for that (flags.cmake)
    // it would put together again at every point.
    constexpr std::size_t most_in_registers = 136;
    for (std::size_t number = 0; number < values.size(); ++number)
      out->line("{2}auto {0}_value = cpu::argument<{0}_type>(work.arguments[{1}]);", values[number]->name, number,
                values[number]->size > most_in_registers ? "const " : "");
  }

  const KernelFile* file_;
  InfoEmitter info_;
  ParticleEmitter particles_;
};

}  // namespace

std::string emit_cpu(const KernelFile& file, const Target& target, const std::string& path) {
  SourceWriter out(path, file.path);
  emit_settings(out, file);
  for (const std::string& include : file.system_includes) out.line("{}", include);
  out.line("#include <amr/detail/cpu.hpp>");
  emit_user_code(out, target.code, {"namespace"});
  emit_info_preamble(out, file);
  for (const Function& function : file.functions) CpuEmitter(out, function, file).emit();
  return out.finish();
}

}  // namespace amrcc
