#include "emit/cuda.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <amr/detail/cuda/work.hpp>

#include "emit/cuda_readers.hpp"
#include "emit/footprints.hpp"
#include "emit/function.hpp"

namespace amrcc {
namespace {

/// A march over fewer values than this is unrolled, so that a thread has several loads in flight.
constexpr std::size_t few_reads = 8;
constexpr const char* cell_place = "tile.place(work.head.grid, step)";

Scope users_scope(const KernelFile& file) { return {"namespace", "namespace " + cuda_namespace(file)}; }

class CudaEmitter : FunctionEmitter {
 public:
  CudaEmitter(SourceWriter& writer, const Function& described, const KernelFile& file)
      : FunctionEmitter(writer, described, file),
        file_(&file),
        copy_constants_(file.mirrors.empty() ? "nullptr" : file.private_prefix + "copy_constants") {}

  void emit() {
    const std::string type = is_transfer(function->role) ? "cuda::Transfer" : "cuda::Kernel";
    if (function->gpu_obstacle) {
      out->enter({"namespace amr::detail::generated"});
      out->line("extern constinit const {} {}{{{{{}}}}};", type, cuda_symbol(*function),
                string_literal(function->gpu_obstacle->place + ": " + function->gpu_obstacle->text));
      return;
    }
    begin(users_scope(*file_), "__device__ __forceinline__");
    out->line("namespace cuda = ::amr::detail::cuda;");
    if (is_transfer(function->role))
      emit_transfer();
    else
      emit_kernel();
    emit_export(type, cuda_symbol(*function), "::" + cuda_namespace(*file_));
  }

 private:
  void emit_transfer() {
    out->line(
        "__global__ void __launch_bounds__(cuda::most_job_threads) jobs(const __grid_constant__ cuda::JobSlice slice) "
        "{{");
    out->line(
        "cuda::transfer<detail::Operation::user_{}, {}, {}>(slice, [](auto source, auto child) {{ return {}(source{}); "
        "}});",
        function->role == Role::prolong ? "prolong" : "restrict", function->parameters.front().element_type,
        function->dimensions, entry, function->parameters.size() > 1 ? ", child" : "");
    out->line("}}");
    out->line("constexpr cuda::Transfer info{{{{nullptr, {}}}, cuda::start<jobs>}};", copy_constants_);
  }

  void emit_kernel() {
    for (const Parameter* field : fields)
      if (!field->is_written()) emit_reads(*field, component_groups(*field));
    const int halos = halo_count(*function);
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
              halos + std::ranges::count_if(function->stages, [](const Stage& stage) { return stage.flux_axis >= 0; }));
    out->line("template <int Edge>");
    out->line("using ShapeOf = cuda::Shape<{}, Edge, {}{}>;", function->dimensions, halos,
              fast_edges == all_edges ? "" : ", Edge == 4");
    out->blank();
    const bool has_cells = !function->runs_on_planes();
    if (has_cells) emit_cells();
    if (has_rims()) emit_rims();
    // The first variant is compact unless all are there, and the last serves all larger blocks.
    std::vector<std::string> starts;
    for (const int edge : amr::detail::cuda::variant_edges) {
      const bool is_wanted =
          edge == 4 || (fast_edges & (edge == amr::detail::cuda::variant_edges.back() ? -edge : edge)) != 0;
      if (has_cells) starts.push_back(is_wanted ? fmt::format("cuda::start<cells<{}>>", edge) : "nullptr");
    }
    out->line("constexpr cuda::Kernel info{{{{nullptr, {}}}, {},", copy_constants_, slots.empty() ? "{}" : "slots");
    out->line("    {{{}}}, sizeof(Parameters::Cells){}}};", fmt::join(starts, ", "),
              has_rims() ? ", cuda::start<rims>, sizeof(Parameters::Rims)" : "");
  }

  /// Unless the bounds say that one thread block will do, ptxas spills a few registers to make room for another.
  void emit_cells() {
    out->line("template <int Edge>");
    out->line(
        "__global__ void __launch_bounds__(ShapeOf<Edge>::threads, 1) cells(const __grid_constant__ Parameters::Cells "
        "work) {{");
    out->line("using Shape = ShapeOf<Edge>;");
    out->line("const cuda::Tile<Shape> tile(work.head);");
    emit_arguments();
    const CudaReaders readers = choose_cuda_readers(*function);
    emit_surveys(readers);
    std::vector<std::string> sharing;
    std::size_t reads = 0;
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      for (const ComponentUse& use : field.components) reads += use.offsets.size();
      if (field.is_written()) {
        out->line("const cuda::Output<{}, Shape{}> {}_field(tile, work.fields[{}]);", field.element_type,
                  written_components(field), field.name, number);
        continue;
      }
      out->line("{0}_reader {0}_field(tile, work.fields[{1}], work.halos);", field.name, number);
      sharing.push_back(field.name + "_reader::shares");
    }
    emit_stages(readers);
    for (std::size_t number = 0; number < function->stages.size(); ++number)
      sharing.push_back(fmt::format("decltype(stage{})::shares", number));
    if (reduces()) out->line("cuda::Accumulator<{}, {}, Shape> accumulator;", reduction(), result_type());

    out->line("#pragma unroll {}", reads <= few_reads && function->stages.empty() ? 4 : 1);
    out->line("for (int step = 0; step < Shape::steps; ++step) {{");
    for (const Parameter* field : fields)
      if (!field->is_written()) out->line("{}_field.advance(step);", field->name);
    for (std::size_t number = 0; number < function->stages.size(); ++number)
      out->line("stage{0}.advance(step, compute{0});", number);
    if (!sharing.empty()) out->line("if constexpr ({}) __syncthreads();", fmt::join(sharing, " || "));
    out->line("if (!tile.active) continue;");
    for (const Parameter* field : fields)
      if (field->is_written()) out->line("{0} {1}_value = {1}_field.load(step);", field->element_type, field->name);
    if (!function->stages.empty()) emit_stage_finder();
    if (reduces())
      out->line("accumulator.add({});", result(cell_place, "_field.in()"));
    else
      out->line("{};", call(cell_place, "_field.in()"));
    for (const Parameter* field : fields)
      if (field->is_written()) out->line("{0}_field.store({0}_value, step);", field->name);
    out->line("}}");
    if (reduces()) out->line("accumulator.finish(tile, work.head.partials);");
    out->line("}}");
    out->blank();
  }

  /// A stage is computed at other threads' points too, so it has readers of its own.
  void emit_stages(const CudaReaders& readers) {
    for (int number = 0, halo = halo_count(*function); number < std::ssize(function->stages); ++number) {
      const Stage& stage = function->stages[number];
      out->line("const auto compute{} = [&](int step, const detail::Index& by) {{", number);
      for (const int parameter : stage.fields) {
        const Parameter& field = function->parameters[parameter];
        const std::size_t at = std::ranges::find(fields, &field) - fields.begin();
        out->line("cuda::Input<{}, Shape{}{}> {}_around(tile, work.fields[{}], work.halos);", field.element_type,
                  readers.roaming[at].empty() ? "" : ", ", fmt::join(readers.roaming[at], ", "), field.name, at);
        out->line("{}_around.advance(step);", field.name);
      }
      out->line("return {};", stage_call(number, cell_place, "_around.in()", "by"));
      out->line("}};");
      out->line("cuda::Stage<{1}_result_{0}, Shape, {0}, detail::Footprint{2}, {3}, {4}> stage{0}(tile, {5});  // {6}",
                number, entry, spell(stage.calls), stage.flux_axis, readers.stage_edges[number],
                stage.flux_axis < 0 ? "nullptr" : fmt::format("work.halos + {}", halo++), stage.name);
    }
  }

  void emit_stage_finder() {
    out->line(
        "const auto find_stage = [&](int function, detail::StageKey key, const detail::Index& at, void* result) {{");
    for (std::size_t number = 0; number < function->stages.size(); ++number) {
      const Stage& stage = function->stages[number];
      std::string condition = fmt::format("function == {}", stage.function);
      for (std::size_t at = 0; at < stage.key.size(); ++at)
        if (stage.key[at]) condition += fmt::format(" && key[{}] == {}", at, *stage.key[at]);
      out->line("if ({0}) return stage{1}.read(step, at, result, compute{1});", condition, number);
    }
    out->line("}};");
    out->line("const detail::Stages stages({}, find_stage);", staged_functions());
    finds_stages = true;
  }

  void emit_surveys(const CudaReaders& readers) {
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (field.is_written()) continue;
      out->line("using {}_reader = cuda::Input<{}, Shape{}{}>;", field.name, field.element_type,
                readers.own[number].empty() ? "" : ",\n      ", fmt::join(readers.own[number], ",\n      "));
      out->line("{}_reader::survey(tile, work.fields[{}], work.halos);", field.name, number);
    }
    out->line("if constexpr (Shape::surveys) __syncthreads();");
  }

  void emit_rims() {
    finds_stages = false;
    out->line(
        "__global__ void __launch_bounds__(cuda::rim_threads, 1) rims(const __grid_constant__ Parameters::Rims work) "
        "{{");
    out->line("const cuda::Rim<{}, Parameters::RimGroup> rim(work.groups);", function->dimensions);
    out->line("if (!rim.exists()) return;");
    emit_arguments();
    for (std::size_t number = 0; number < fields.size(); ++number) {
      const Parameter& field = *fields[number];
      if (field.kind != Parameter::Kind::out)
        out->line("const auto {}_field = rim.gathered<{}, detail::Footprint{}>({});", field.name, field.element_type,
                  spell(amr::detail::extent(reads_of(field))), number);
      if (field.kind == Parameter::Kind::out)
        out->line("{0} {1}_value = rim.load<{0}>({2});", field.element_type, field.name, number);
      if (field.kind == Parameter::Kind::in_out)
        out->line("{0} {1}_value = {1}_field.in()();", field.element_type, field.name);
    }
    out->line("{};", call("rim.place()", "_field.in()"));
    for (std::size_t number = 0; number < fields.size(); ++number)
      if (const Parameter& field = *fields[number]; field.is_written())
        out->line("rim.store<{}{}>({}, {}_value);", field.element_type, written_components(field), number, field.name);
    out->line("}}");
    out->blank();
  }

  void emit_arguments() {
    for (std::size_t number = 0; number < values.size(); ++number)
      out->line("const auto& {0}_value = work.arguments.template at<{0}_type>({1});", values[number]->name,
                offsets_[number]);
  }

  const KernelFile* file_;
  std::string copy_constants_;
  std::vector<std::size_t> offsets_;
};

void emit_constant_copies(SourceWriter& out, const KernelFile& file) {
  out.enter(users_scope(file));
  out.line("int {}copy_constants() {{", file.private_prefix);
  out.line("static const int {}status = [] {{", file.private_prefix);
  for (const Mirror& mirror : file.mirrors)
    out.line("if (const int {0}error = cudaMemcpyToSymbol({1}, &{2}, sizeof({1}))) return {0}error;",
             file.private_prefix, mirror.name, mirror.constant);
  out.line("return 0;");
  out.line("}}();");
  out.line("return {}status;", file.private_prefix);
  out.line("}}");
}

}  // namespace

std::string emit_cuda(const KernelFile& file, const std::string& path) {
  SourceWriter out(path, file.path);
  emit_settings(out, file);
  out.line("#include <amr/detail/cuda.hpp>");
  for (const std::string& include : file.system_includes) out.line("{}", include);
  for (const Mirror& mirror : file.mirrors)
    out.line("alignas({}) static __device__ unsigned char {}[{}];  // {}", mirror.alignment, mirror.name, mirror.size,
             mirror.constant);
  if (std::ranges::any_of(file.cuda_code.snippets, &Snippet::extends_library)) {
    // A specialisation in `std` names the user's types.
    out.enter(users_scope(file));
    out.enter({});
    out.line("using namespace {};", cuda_namespace(file));
  }
  emit_user_code(out, file.cuda_code, users_scope(file));
  if (!file.mirrors.empty()) emit_constant_copies(out, file);
  for (const Function& function : file.functions) CudaEmitter(out, function, file).emit();
  // nvcc refuses other names in device code.
  return with_ascii_names(out.finish());
}

}  // namespace amrcc
