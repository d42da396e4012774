#include "field/bindings.hpp"

namespace amr::detail {
namespace {

bool reads(const FieldUse& use) { return use.access != Access::out; }

/// Whether Dirichlet walls would overwrite all that a kernel stores in these rims. The coarsest level has none
/// elsewhere.
bool is_pinned(const FieldState& field, const RimGroup& group) {
  if (group.level != field.mesh()->layout().levels_in_use().back()) return false;
  for (int component = 0; component < field.element().components; ++component) {
    bool pinned = false;
    for (int axis = 0; axis < 3; ++axis)
      pinned |=
          has(group.sides, axis) && field.walls()[(component * wall_count) + wall_number(axis, Side::upper)].dirichlet;
    if (!pinned) return false;
  }
  return true;
}

}  // namespace

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Selection& blocks)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  may_overlap_ = !kernel.sweeps;
  bind_cells(blocks);
  const std::vector<RimGroup>& groups = blocks.rim_groups;
  for (std::size_t number = 0; number < groups.size(); ++number) {
    RimWork* work = nullptr;
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const FieldState& field = *fields[f];
      if (!writes(kernel.fields[f]) || !is_subset(groups[number].sides, field.scheme().sampled)) continue;
      if (is_pinned(field, groups[number])) continue;
      if (work == nullptr) work = &add_rims(groups[number]);
      const Array stored = field.values().array(0, field.plans().storage().rim_offset(number));
      work->fields[f] = {
          .stored = stored.first, .stored_stride = stored.stride, .places = field.plans().rim_places(blocks, number)};
    }
  }
  gather();
}

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const Plane> planes,
                   const Values& results, int first_component)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  for (FieldState* field : fields) field->settle();
  for (const Plane& plane : planes) {
    const Array stored = results.array(first_component, plane.offset);
    add_rims(plane.group).fields.back() = {.stored = stored.first, .stored_stride = stored.stride};
  }
  gather();
}

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const RimGroup* const> groups,
                   const Values& results)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  for (FieldState* field : fields) field->settle();
  for (std::int64_t offset = 0; const RimGroup* group : groups) {
    RimWork& work = add_rims(*group);
    work.fields.back() = {.stored = results.array(0, offset).first, .stored_stride = results.array().stride};
    offset += std::ssize(work.blocks) * points_in(*work.grid, work.sides);
  }
  gather();
}

void Bindings::bind_cells(const Selection& blocks) {
  std::size_t halo_count = 0;
  for (const FieldUse& use : kernel_->fields) halo_count += use.reads.size();
  halos_.reserve(halo_count);  // the bindings point into it
  cells_.reserve(fields_.size());
  for (std::size_t number = 0; number < fields_.size(); ++number) {
    FieldState& field = *fields_[number];
    const FieldUse& use = kernel_->fields[number];
    if (reads(use)) field.settle();
    const Array values = field.values().array();
    const std::int64_t* offsets =
        field.region() ? field.plans().storage().selection().offsets.device().data() : nullptr;
    cells_.push_back({values.first, values.stride, offsets, halos_.data() + halos_.size()});
    for (const Read& read : use.reads) {
      HaloBinding& halo = halos_.emplace_back();
      if (read.footprint.directions == 0) continue;
      const StripPlan& plan = field.plans().strips(blocks, read.footprint);
      may_overlap_ &= !plan.reads_far;
      halo = field.halo(plan, read, jobs_);
    }
  }
}

RimWork& Bindings::add_rims(const RimGroup& group) {
  groups_.push_back(&group);
  return rims_.emplace_back(RimWork{&mesh_->layout().grid(group.level), group.blocks.device(), group.sides, group.shift,
                                    std::vector<RimBinding>(kernel_->fields.size())});
}

void Bindings::gather() {
  struct Gather {
    RimBinding* binding;
    const FieldState* field;
    const GatherPlan* plan;
    std::size_t byte_offset;
  };
  std::vector<Gather> gathers;
  std::size_t bytes = 0;
  for (std::size_t work = 0; work < rims_.size(); ++work)
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      if (!reads(kernel_->fields[f])) continue;
      const GatherPlan& plan = fields_[f]->plans().gather(*groups_[work], extent(kernel_->fields[f].reads));
      // A field's own rims are read from rims alone, which run last.
      if (writes(kernel_->fields[f]) && rims_[work].fields[f].stored == nullptr && plan.plan.late_list().task_count > 0)
        may_overlap_ = false;
      gathers.push_back({&rims_[work].fields[f], fields_[f], &plan, bytes});
      bytes += (plan.size * fields_[f]->element().bytes() + 63) / 64 * 64;
    }

  std::byte* space = mesh_->planned().gather_space(bytes);
  for (const auto& [binding, field, plan, byte_offset] : gathers) {
    binding->gathered = space + byte_offset;
    binding->gathered_stride = plan->size;
    jobs_.push_back(field->batch(plan->plan, field->values().array(), {space + byte_offset, plan->size}));
  }
  std::erase_if(rims_, [](const RimWork& work) { return work.blocks.empty(); });
}

}  // namespace amr::detail
