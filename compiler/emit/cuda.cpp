#include "emit/cuda.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <amr/detail/cuda/work.hpp>

#include "emit/cuda_ways.hpp"
#include "emit/footprints.hpp"
#include "emit/function.hpp"
#include "emit/particles.hpp"

namespace amrcc {
namespace {

namespace cuda = amr::detail::cuda;

/// The Reads of all its fields, and then its fluxes.
std::size_t halo_count(const Function& function) {
  std::size_t count = std::ranges::count_if(function.stages, [](const Stage& stage) { return stage.flux_axis >= 0; });
  for (const Parameter& parameter : function.parameters) count += reads_of(parameter).size();
  return count;
}

const char* tile_type_of(const Parameter& field) { return field.on_surface ? "typename Tile::Surface" : "Tile"; }

Scope users_scope(const KernelFile& file) { return {"namespace", "namespace " + cuda_namespace(file)}; }

class CudaEmitter : FunctionEmitter {
 public:
  CudaEmitter(SourceWriter& writer, const Function& described, const KernelFile& file, const Target& target)
      : FunctionEmitter(writer, described, file),
        file_(&file),
        target_(&target),
        copy_constants_(target.mirrors.empty() ? "nullptr" : file.private_prefix + "copy_constants") {}

  void emit() {
    const std::string type = prolongs_or_restricts(function->role) ? "cuda::Transfer" : "cuda::Kernel";
    if (const auto why = obstacle()) {
      out->enter({"namespace amr::detail::generated"});
      out->line("extern constinit const {} {}{{{{{}}}}};", type, symbol_for(*function, *target_), string_literal(*why));
      return;
    }
    begin(users_scope(*file_), "__device__ __forceinline__");
    out->line("namespace cuda = ::amr::detail::cuda;");
    if (prolongs_or_restricts(function->role))
      emit_prolongation_or_restriction();
    else if (function->particle() != nullptr)
      emit_particles();
    else
      emit_kernel();
    // HIP would copy a constant to the device, with the host's functions that it points to.
    out->enter({"namespace amr::detail::generated"});
    out->line("#ifndef __HIP_DEVICE_COMPILE__");
    emit_export(type, symbol_for(*function, *target_), "::" + cuda_namespace(*file_));
    out->line("#endif");
  }

 private:
  [[nodiscard]] std::optional<std::string> obstacle() const {
    if (const auto found = function->unsupported.find(target_->back_end); found != function->unsupported.end())
      return found->second.place + ": " + found->second.text;
    const std::size_t bytes = cuda::most_inline_bytes + sizeof(cuda::CellHead) +
                              (fields.size() * sizeof(cuda::FieldArray)) +
                              (halo_count(*function) * sizeof(amr::detail::HaloBinding)) +
                              (cuda::upper_side_capacity(fields.size()) * cuda::upper_side_group_bytes(fields.size()));
    if (bytes <= cuda::most_parameter_bytes) return std::nullopt;
    return fmt::format("its {} fields and {} different halos are more than one launch can take", fields.size(),
                       halo_count(*function));
  }

  void emit_prolongation_or_restriction() {
    out->line(
        "__global__ void __launch_bounds__(cuda::most_job_threads, 1) jobs(AMR_DETAIL_TEAM_WITH(cuda::JobSlice)) {{");
    out->line("AMR_DETAIL_THREAD_BEGINS;");
    out->line(
        "cuda::transfer<detail::Operation::user_{}, {}, {}>(work, this_thread, [](auto source, auto child) "
        "AMR_DETAIL_INLINED_LAMBDA {{ return {}(source{}); }});",
        function->role == Role::prolong ? "prolong" : "restrict", function->parameters.front().element_type,
        function->dimensions, entry, function->parameters.size() > 1 ? ", child" : "");
    out->line("}}");
    out->line("constexpr cuda::Transfer info{{{{nullptr, {}}}, cuda::code_of<jobs>()}};", copy_constants_);
  }

  void emit_particles() {
    emit_parameters();
    out->line(
        "__global__ void __launch_bounds__(cuda::kernel_threads, 1) "
        "particles(AMR_DETAIL_THREAD_WITH(Parameters::Particles)) {{");
    out->line("AMR_DETAIL_THREAD_BEGINS;");
    emit_arguments();
    ParticleEmitter(*out, *function, *file_).emit_loop("cuda", "work, this_thread", "AMR_DETAIL_INLINED_LAMBDA");
    out->line("}}");
    out->line("constexpr cuda::Variant variants[] = {{{{{{}}, cuda::code_of<particles>()}}}};");
    out->line("constexpr cuda::Kernel info{{{{nullptr, {}}}, {}, variants}};", copy_constants_,
              values.empty() ? "{}" : "slots");
  }

  void emit_kernel() {
    for (const Parameter* field : fields)
      if (!field->is_written()) emit_reads(*field, component_groups(*field));
    emit_parameters();
    if (writes_upper_faces()) emit_upper_faces();
    // A flux on faces runs in the launch of its kernel, with the upper nodes and faces.
    if (function->form == Form::on_faces) return out->line("constexpr cuda::Kernel info{{}};");

    const CudaWays chosen = choose_cuda_ways(*function, fast_edges == 0);
    if (!function->runs_on_planes()) emit_tile(chosen);
    std::vector<std::string> variants;
    for (const auto& [way, residents] : chosen.ways) {
      const std::size_t number = variants.size();
      out->line("constexpr cuda::Way way{} = cuda::available({{{}, {}, {}, {}, {}, {}}});", number, way.pack, way.steps,
                way.unrolls, way.shares, way.takes_layers, march());
      emit_variant(number, residents);
      variants.push_back(fmt::format("{{way{0}, cuda::code_of<cells{0}>()}}", number));
    }
    out->line("constexpr cuda::Variant variants[] = {{{}}};", fmt::join(variants, ", "));
    std::vector<std::string> boxes;
    boxes.reserve(chosen.shared.size());
    for (const auto& [margins, bytes] : chosen.shared)
      boxes.push_back(fmt::format("{{{{{}}}, {}}}", fmt::join(margins, ", "), bytes));
    if (!boxes.empty()) out->line("constexpr cuda::SharedBox boxes[] = {{{}}};", fmt::join(boxes, ", "));
    out->line("constexpr cuda::Kernel info{{{{nullptr, {}}}, {}, variants, {}, sizeof(Parameters::Cells)}};",
              copy_constants_, values.empty() ? "{}" : "slots", boxes.empty() ? "{}" : "boxes");
  }

  void emit_parameters() {
    std::size_t bytes = 0;
    std::size_t alignment = 1;
    std::vector<std::string> slots;
    for (const Parameter* value : values) {
      offsets_.push_back((bytes + value->alignment - 1) / value->alignment * value->alignment);
      slots.push_back(fmt::format("{{{}, {}, {}}}", offsets_.back(), value->size, value->entry_bytes));
      bytes = offsets_.back() + value->size;
      alignment = std::max(alignment, value->alignment);
    }
    if (!slots.empty()) out->line("constexpr cuda::ArgumentSlot slots[] = {{{}}};", fmt::join(slots, ", "));
    out->line("using Parameters = cuda::Parameters<{}, {}, {}, {}>;", bytes, alignment, fields.size(),
              halo_count(*function));
    out->blank();
  }

  void emit_variant(std::size_t number, int residents) {
    std::vector<std::string> faces;
    for (const Stage& stage : function->stages)
      if (stage.flux_axis >= 0) faces.push_back(file_->private_prefix + stage.symbol_on_faces);
    const bool takes_upper_faces = number == 0 && (writes_upper_faces() || !faces.empty());
    out->line(
        "__global__ void __launch_bounds__(cuda::kernel_threads, {}) cells{}(AMR_DETAIL_THREAD_WITH(Parameters::{})) "
        "{{",
        residents, number, takes_upper_faces ? "WithUpperSides" : "Cells");
    out->line("AMR_DETAIL_THREAD_BEGINS;");
    if (!takes_upper_faces) {
      out->line("on_tile<way{}>(work, this_thread);", number);
    } else {
      if (!function->runs_on_planes())
        out->line(
            "if (this_thread.block() < work.cells.head.thread_blocks) return on_tile<way0>(work.cells, this_thread);");
      out->line(
          "const cuda::UpperSide<{}, Parameters::UpperSideGroup, {}> upper(work.groups, "
          "work.cells.head.thread_blocks, this_thread.block(), this_thread.index());",
          function->dimensions, faces.empty() ? march() : "detail::March::none");
      out->line("if (!upper.exists() || !this_thread.is_in(cuda::Phase::cells)) return;");
      if (faces.empty()) out->line("on_upper_faces(work.cells, upper);");
      if (faces.empty() && !function->runs_on_planes() && !has_surface())
        out->line(
            "if (work.cells.head.dirichlet_plan) cuda::apply_dirichlet_to_upper_side<decltype(upper)>(work.groups, "
            "work.cells.head, this_thread, work.cells.fields, {});",
            fields.size());
      for (std::size_t flux = 0; flux < faces.size(); ++flux)
        out->line("if (upper.group->head.flux == {}) {}::on_upper_faces(work.cells, upper);", flux, faces[flux]);
    }
    out->line("}}");
  }

  void emit_tile(const CudaWays& chosen) {
    out->line("template <cuda::Way Way>");
    out->line(
        "__device__ __forceinline__ void on_tile(const Parameters::Cells& work, const cuda::Thread this_thread) {{");
    out->line("using Tile = cuda::Tile<{}, Way>;", function->dimensions);
    out->line("Tile tile(work.head, this_thread);");
    emit_arguments();
    if (has_surface()) out->line("const auto surface = tile.surface();");
    if (marches()) {
      out->line("if (!tile.active || !this_thread.is_in(cuda::Phase::cells)) return;");
      emit_outputs(true);
      emit_loads(true, "0, 0");
      out->line("#pragma unroll 1");
      out->line("for (int turn = 0; turn < tile.run->grid.layers; ++turn) {{");
      out->line("tile.march_to(turn);");
    }
    const std::size_t first_flux = emit_inputs(chosen);
    emit_stages(first_flux);
    out->line("if constexpr (Tile::shares) this_thread.barrier();");
    emit_outputs(false);
    if (reduces()) out->line("cuda::Accumulator<{}, {}, Tile> accumulator;", reduction(), result_type());

    out->line("if (tile.active && this_thread.is_in(cuda::Phase::cells)) {{");
    out->line("#pragma unroll(Tile::unrolls ? Tile::steps : 1)");
    out->line("for (int step = 0; step < Tile::steps; ++step) {{");
    out->line("#pragma unroll");
    out->line("for (int packed = 0; packed < Tile::pack; ++packed) {{");
    emit_cell();
    out->line("}}");
    out->line("}}");
    for (const Parameter* field : fields)
      if (field->is_written() && !field->on_surface) out->line("{}_field.finish();", field->name);
    out->line("}}");
    if (marches()) out->line("}}");
    emit_puts(true, "0, 0");
    if (writes_upper_faces() && !has_surface())
      out->line(
          "if (work.head.dirichlet_plan) cuda::apply_dirichlet_to_cells<Tile>(work.head, this_thread, work.fields, "
          "{});",
          fields.size());
    if (reduces()) out->line("accumulator.finish(tile, work.head);");
    out->line("}}");
    out->blank();
  }

  /// These three are for the fields on the surface, which a march keeps in registers, or for the others.
  void emit_outputs(bool on_surface) {
    for (std::size_t number = 0; number < fields.size(); ++number)
      if (const Parameter& field = *fields[number]; field.is_written() && field.on_surface == on_surface)
        out->line("cuda::Output<{}, {}{}> {}_field({}, work.fields[{}]);", field.element_type, tile_type_of(field),
                  written_components(field), field.name, tile_of(field), number);
  }
  void emit_loads(bool on_surface, const char* cell) {
    for (const Parameter* field : fields)
      if (field->is_written() && field->on_surface == on_surface)
        out->line("{0} {1}_value = {1}_field.load({2});", field->element_type, field->name, cell);
  }
  void emit_puts(bool on_surface, const char* cell) {
    for (const Parameter* field : fields)
      if (field->is_written() && field->on_surface == on_surface)
        out->line("{0}_field.put({0}_value, {1});", field->name, cell);
  }

  /// Returns the number of their halos.
  std::size_t emit_inputs(const CudaWays& chosen) {
    std::size_t halos = 0;
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (field.is_written()) continue;
      std::string reads;
      for (std::size_t read = 0; read < component_groups(field).size(); ++read)
        reads += fmt::format(", {}_reads[{}]", field.name, read);
      out->line("const cuda::Input<{}, {}, {}{}> {}_input({}, work.fields[{}], work.halos);", field.element_type,
                tile_type_of(field), halos, reads, field.name, tile_of(field), number);
      halos += reads_of(field).size();
    }
    // On a layered mesh, jobs apply all boundary conditions.
    if (halos > 0 && !has_surface()) {
      std::vector<std::string> inputs;
      for (const Parameter* field : fields)
        if (!reads_of(*field).empty()) inputs.push_back(field->name + "_input");
      out->line("if (work.head.fills_boundaries && this_thread.is_in(cuda::Phase::boundaries)) {{");
      out->line("if ({}.crosses_boundary()) {{", fmt::join(inputs, ".crosses_boundary() || "));
      for (const std::string& input : inputs) out->line("{}.fill_boundaries(work.head);", input);
      out->line("tile = Tile::anew(work.head, this_thread);");
      out->line("}}");
      out->line("this_thread.barrier();");
      out->line("}}");
    }
    out->line("if (!cuda::has_barriers && this_thread.is_in(cuda::Phase::boundaries)) return;");
    out->line("::std::byte* memory = this_thread.shared();");
    for (const Parameter* field : fields) {
      if (field->is_written()) continue;
      out->line("typename decltype({0}_input)::Registers {0}_registers;", field->name);
      out->line("const auto {0}_field = {0}_input.template reader<{1}>(memory, {0}_registers);", field->name,
                chosen.shared_fields.contains(field));
    }
    return halos;
  }

  /// In a way that shares, a stage is computed at other threads' points too.
  void emit_stages(std::size_t next_flux) {
    for (std::size_t number = 0; number < function->stages.size(); ++number) {
      const Stage& stage = function->stages[number];
      out->line("const auto compute{} = [&](const detail::Index& by) AMR_DETAIL_INLINED_LAMBDA {{", number);
      for (const int field : stage.fields)
        out->line("const auto {0}_around = {0}_input.in_memory(Tile::shares);", function->parameters[field].name);
      emit_guarded("tile.place(by)", [&] {
        out->line("const auto result = {};", stage_call(number, "tile.place({})", {"_around.in()"}, "by"));
      });
      out->line("return result;");
      out->line("}};");
      out->line(
          "cuda::Stage<{1}_result_{0}, Tile, detail::Footprint{2}, {3}> stage{0}(tile, {4}, memory, compute{0});  // "
          "{5}",
          number, entry, spell(stage.calls), stage.flux_axis,
          stage.flux_axis < 0 ? "nullptr" : fmt::format("work.halos + {}", next_flux++), stage.name);
    }
  }

  void emit_cell() {
    out->line("const detail::Index by = Tile::shift(step, packed);");
    emit_loads(false, "step, packed");
    std::vector<std::string> results;
    for (std::size_t number = 0; number < function->stages.size(); ++number) {
      out->line("const ::std::int64_t key{}[] = {{{}}};", number, stage_key(number));
      results.push_back(
          fmt::format("stage{0}.results({1}, key{0}, by, compute{0})", number, function->stages[number].function));
    }
    finds_stages = !results.empty();
    if (finds_stages) {
      out->line("const detail::StageResults results[] = {{{}}};", fmt::join(results, ", "));
      out->line("const detail::Stages stages{{Tile::shares ? {}U : {}U, results, {}}};", staged_functions(),
                staged_functions(true), results.size());
    }
    emit_guarded("tile.place(by)", [&] {
      if (reduces())
        out->line("accumulator.add({}, packed);", result("tile.place(by)", {"_field.in(by)"}));
      else
        out->line("{};", call("tile.place(by)", {"_field.in(by)"}));
    });
    emit_puts(false, "step, packed");
  }

  void emit_upper_faces() {
    out->line("// The upper nodes or faces of each block, which lie beyond its cells.");
    out->line("template <class Work, class Upper>");
    out->line("__device__ __forceinline__ void on_upper_faces(const Work& work, Upper upper) {{");
    emit_arguments();
    if (has_surface()) out->line("const auto surface = upper.surface();");
    emit_upper_reads(true);
    if (marches()) {
      out->line("#pragma unroll 1");
      out->line("for (int turn = 0; turn < upper.size[2]; ++turn) {{");
      out->line("upper.march_to(turn);");
    }
    emit_upper_reads(false);
    emit_guarded("upper.place()", [&] { out->line("{};", call("upper.place()", {"_field.in()"})); });
    emit_upper_stores(false);
    if (marches()) out->line("}}");
    emit_upper_stores(true);
    out->line("}}");
    out->blank();
  }

  /// A column may have begun in another launch, so the surface comes from where it is stored if it can.
  void emit_upper_reads(bool on_surface) {
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (field.on_surface != on_surface) continue;
      const bool is_out = field.kind == Parameter::Kind::out;
      if (!is_out)
        out->line("const auto {}_field = {}.template gathered<{}, detail::Footprint{}>({});", field.name,
                  side_of(field), field.element_type, spell(amr::detail::extent(reads_of(field))), number);
      if (!field.is_written()) continue;
      const std::string before = field.name + "_field.in()()";
      const std::string stored = fmt::format("{}.template load<{}>({}{})", side_of(field), field.element_type, number,
                                             is_out ? "" : ", " + before);
      out->line("{} {}_value = {};", field.element_type, field.name, is_out || on_surface ? stored : before);
    }
  }

  void emit_upper_stores(bool on_surface) {
    for (std::size_t number = 0; number < fields.size(); ++number)
      if (const Parameter& field = *fields[number]; field.is_written() && field.on_surface == on_surface)
        out->line("{}.template store<{}{}>({}, {}_value);", side_of(field), field.element_type,
                  written_components(field), number, field.name);
  }

  /// A report at each read would hold the point in registers throughout, so only a checked build makes one.
  void emit_guarded(const char* place, const auto& emit_call) {
    if (checked || guarded().empty()) return emit_call();
    out->line("int noted = 0;");
    guards = Guards::note;
    emit_call();
    guards = Guards::report;
    out->line("if (noted != 0) detail::report_fault({}, noted, detail::Fault::somewhere, {{}});", place);
  }

  void emit_arguments() {
    for (std::size_t number = 0; number < values.size(); ++number)
      out->line("const auto& {0}_value = work.arguments.template at<{0}_type>({1});", values[number]->name,
                offsets_[number]);
  }

  const KernelFile* file_;
  const Target* target_;
  std::string copy_constants_;
  std::vector<std::size_t> offsets_;
};

void emit_constant_copies(SourceWriter& out, const KernelFile& file, const Target& target) {
  out.enter(users_scope(file));
  out.line("int {0}copy_constants(void* {0}stream) {{", file.private_prefix);
  out.line("static const int {}status = [&] {{", file.private_prefix);
  for (const Mirror& mirror : target.mirrors)
    out.line("if (const int {0}error = ::amr::detail::cuda::fill_mirror<{1}>(&{2}, {0}stream)) return {0}error;",
             file.private_prefix, mirror.name, mirror.constant);
  out.line("return 0;");
  out.line("}}();");
  out.line("return {}status;", file.private_prefix);
  out.line("}}");
}

}  // namespace

std::string emit_cuda(const KernelFile& file, const Target& target, const std::string& path) {
  SourceWriter out(path, file.path);
  emit_settings(out, file);
  out.line("#include <amr/detail/cuda.hpp>");
  for (const std::string& include : file.system_includes) out.line("{}", include);
  for (const Mirror& mirror : target.mirrors)
    out.line(
        "AMR_DETAIL_BEGIN_DEVICE_DATA alignas({}) static __device__ unsigned char {}[{}]; AMR_DETAIL_END_DEVICE_DATA  "
        "// {}",
        mirror.alignment, mirror.name, mirror.size, mirror.constant);
  if (std::ranges::any_of(target.code.snippets, &Snippet::extends_library)) {
    // A specialisation in `std` names the user's types.
    out.enter(users_scope(file));
    out.enter({});
    out.line("using namespace {};", cuda_namespace(file));
  }
  out.line("AMR_DETAIL_BEGIN_USER_CODE");
  emit_user_code(out, target.code, users_scope(file));
  out.line("AMR_DETAIL_END_USER_CODE");
  if (!target.mirrors.empty()) emit_constant_copies(out, file, target);
  for (const Function& function : file.functions) CudaEmitter(out, function, file, target).emit();
  // nvcc refuses other names in device code.
  return with_ascii_names(out.finish());
}

}  // namespace amrcc
