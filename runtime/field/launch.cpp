// One call of a kernel: bring what it reads up to date, run it, and note what it wrote.
#include <algorithm>
#include <limits>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include <amr/detail/launch.hpp>

#include "fail.hpp"
#include "field/checks.hpp"
#include "field/field_state.hpp"
#include "field/profile.hpp"
#include "field/reduction.hpp"

namespace amr::detail {
namespace {

using Fields = std::span<FieldState* const>;

bool writes(const FieldUse& use) { return use.access != Access::in; }
bool reads(const FieldUse& use) { return use.access != Access::out; }

void check_fields(const KernelInfo& kernel, Fields fields) {
  for (std::size_t a = 0; a < fields.size(); ++a) {
    if (fields[a]->mesh() != fields[0]->mesh())
      fail(kernel.name, ": fields '", fields[0]->name(), "' and '", fields[a]->name(), "' are on different meshes");
    for (std::size_t b = kernel.sweeps && a + 1 == fields.size() ? 1 : 0; b < a; ++b)
      if (fields[a] == fields[b] && (writes(kernel.fields[a]) || writes(kernel.fields[b])))
        fail(kernel.name, ": ", fields[a]->label(), " is passed twice, but the kernel writes it. ",
             "Write to a second field, and swap them");
  }
}

/// What a launch reads and writes, with the jobs that must run before it.
class Bindings {
 public:
  Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh) : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
    bind_cells();
    bind_rims();
  }

  [[nodiscard]] std::span<const JobBatch> jobs() const { return jobs_; }
  [[nodiscard]] std::span<const FieldBinding> cells() const { return cells_; }
  [[nodiscard]] std::span<const RimWork> rims() const { return rims_; }

 private:
  void bind_cells() {
    std::size_t halo_count = 0;
    for (const FieldUse& use : kernel_->fields) halo_count += use.reads.size();
    halos_.reserve(halo_count);  // the bindings point into it
    cells_.reserve(fields_.size());
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      FieldState& field = *fields_[number];
      const FieldUse& use = kernel_->fields[number];
      if (reads(use)) field.settle();
      const Array values = field.values().array();
      cells_.push_back({values.first, values.stride, halos_.data() + halos_.size()});
      for (const Read& read : use.reads)
        halos_.push_back(read.footprint.directions != 0 ? field.halo(read, jobs_) : HaloBinding{});
    }
  }

  [[nodiscard]] bool stores_rim(std::size_t field, Axes sides) const {
    return writes(kernel_->fields[field]) && is_subset(sides, fields_[field]->scheme().sampled);
  }

  void bind_rims() {
    struct Gather {
      std::size_t work;
      std::size_t field;
      const GatherPlan* plan;
      std::size_t byte_offset;
    };
    std::vector<Gather> gathers;
    std::size_t bytes = 0;

    const Layout& layout = mesh_->layout();
    for (std::size_t number = 0; number < layout.rim_groups().size(); ++number) {
      const RimGroup& group = layout.rim_groups()[number];
      bool needed = false;
      for (std::size_t f = 0; f < fields_.size(); ++f) needed |= stores_rim(f, group.sides);
      if (!needed) continue;

      RimWork work{&layout.grid(group.level), group.blocks.device(), group.sides, {fields_.size(), RimBinding{}}};
      for (std::size_t f = 0; f < fields_.size(); ++f) {
        const FieldState& field = *fields_[f];
        if (stores_rim(f, group.sides)) {
          const Array stored = field.values().array(0, field.plans().storage().rim_offset(number));
          work.fields[f] = {.stored = stored.first, .stored_stride = stored.stride};
        }
        if (!reads(kernel_->fields[f])) continue;
        const GatherPlan& plan = field.plans().gather(number, extent(kernel_->fields[f].reads));
        gathers.push_back({rims_.size(), f, &plan, bytes});
        bytes += (plan.size * field.element().bytes() + 63) / 64 * 64;
      }
      rims_.push_back(std::move(work));
    }

    std::byte* space = mesh_->planned().gather_space(bytes);
    for (const Gather& gather : gathers) {
      const FieldState& field = *fields_[gather.field];
      RimBinding& binding = rims_[gather.work].fields[gather.field];
      binding.gathered = space + gather.byte_offset;
      binding.gathered_stride = gather.plan->size;
      jobs_.push_back(
          field.batch(gather.plan->plan, field.values().array(), {space + gather.byte_offset, gather.plan->size}));
    }
  }

  const KernelInfo* kernel_;
  Fields fields_;
  MeshState* mesh_;
  std::vector<JobBatch> jobs_;
  std::vector<HaloBinding> halos_;
  std::vector<FieldBinding> cells_;
  std::vector<RimWork> rims_;
};

Bindings fill_halos(const KernelInfo& kernel, Fields fields, MeshState& mesh) {
  const Timed timed(mesh.processor(), kernel.name, Timed::Part::halos);
  Bindings bindings(kernel, fields, mesh);
  if (!bindings.jobs().empty()) mesh.processor().run(bindings.jobs());
  return bindings;
}

Outcome run(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Call& call) {
  try {
    const Bindings bindings = fill_halos(kernel, fields, mesh);
    const Timed timed(mesh.processor(), kernel.name, Timed::Part::work, mesh.layout().leaf_cells(),
                      kernel.bytes_per_point);
    return mesh.processor().run({&kernel,
                                 mesh.layout().cell_work(),
                                 bindings.rims(),
                                 bindings.cells(),
                                 {call.arguments.begin(), call.arguments.size()}});
  } catch (const std::exception& error) {
    for (FieldState* field : fields) field->forget_strips();
    if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) throw;
    const auto* known = dynamic_cast<const OutOfMemory*>(&error);
    fail(kernel.name, ": out of memory for its halos",
         known != nullptr ? ", which need another " + memory_size(static_cast<double>(known->bytes)) : "",
         ". No field has changed");
  }
}

void mark_blocks(MeshState& mesh, std::span<const int> tags) {
  // A Mark is a Tag with `none` put in front.
  for (const Block& block : mesh.layout().blocks())
    mesh.mark(block.position, static_cast<Mark>(std::clamp(tags[block.slot], 0, 2) + 1));
}

}  // namespace

TableView view_of_table(const void* values, std::size_t size, const char* kernel) {
  if (size > std::numeric_limits<int>::max())
    fail(kernel, ": a table has ", size, " entries, but must have under 2^31");
  return {values, static_cast<int>(size)};
}

void launch(const KernelInfo& kernel, const Call& call, void* result) {
  const Fields fields(call.fields.begin(), call.fields.size());
  check_fields(kernel, fields);
  MeshState& mesh = fields.empty() ? *call.mesh : *fields[0]->mesh();
  std::optional<LaunchChecks> checks;
  if (kernel.checked) checks.emplace(kernel, fields, mesh);
  const Outcome outcome = run(kernel, fields, mesh, call);
  for (std::size_t number = 0; number < fields.size(); ++number)
    if (writes(kernel.fields[number])) fields[number]->changed();
  if (checks) checks->finish();

  if (kernel.reduction == Reduction::tag)
    mark_blocks(mesh, outcome.tags);
  else if (kernel.reduction != Reduction::none)
    finish_reduction(kernel, outcome.totals, result);
}

}  // namespace amr::detail
