#include "launch/bindings.hpp"

namespace amr::detail {
namespace {

bool reads(const FieldUse& use) { return use.access != Access::out; }

/// Whether Dirichlet boundaries would overwrite all that a kernel stores in these upper sides. The coarsest level has
/// none elsewhere.
bool is_dirichlet(const FieldState& field, const UpperSideGroup& group) {
  if (group.grid->level != field.mesh()->layout().levels_in_use().back()) return false;
  for (int component = 0; component < field.element().components; ++component) {
    bool dirichlet_axes = false;
    for (int axis = 0; axis < 3; ++axis)
      dirichlet_axes |= has(group.sides, axis) &&
                        field.boundaries()[(component * boundary_count) + boundary_number(axis, Side::upper)].dirichlet;
    if (!dirichlet_axes) return false;
  }
  return true;
}

}  // namespace

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Selection& blocks)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  may_overlap_ = !kernel.sweeps;
  // The halos of one field are prolonged from the fields that are tied to it too.
  for (std::size_t number = 0; number < fields.size(); ++number)
    may_overlap_ &= !writes(kernel.fields[number]) || !fields[number]->is_tied();
  std::vector<FieldState*> read;
  for (std::size_t number = 0; has_nodal_field(fields) && number < fields.size(); ++number)
    if (reads(kernel.fields[number])) read.push_back(fields[number]);
  FieldState::sync_nodes(read);
  bind_cells(blocks);
  bind_fluxes();
  const std::vector<UpperSideGroup>& groups = blocks.upper_side_groups;
  for (std::size_t number = 0; number < groups.size(); ++number) {
    UpperSideWork* work = nullptr;
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const FieldState& field = *fields[f];
      if (!writes(kernel.fields[f]) || !is_subset(groups[number].sides, field.scheme().nodal)) continue;
      if (is_dirichlet(field, groups[number])) continue;
      if (work == nullptr) work = &add_upper_sides(groups[number]);
      const Array stored = field.values().array(0, field.plans().storage().upper_side_offset(number));
      work->fields[f] = {.stored = stored.first,
                         .stored_stride = stored.stride,
                         .places = field.plans().upper_side_places(blocks, number)};
    }
  }
  gather();
}

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const Plane> planes,
                   const Values& results, int first_component)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  FieldState::sync_nodes(fields);
  for (const Plane& plane : planes) {
    const Array stored = results.array(first_component, plane.offset);
    add_upper_sides(plane.group).fields.back() = {.stored = stored.first, .stored_stride = stored.stride};
  }
  gather();
}

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh,
                   std::span<const UpperSideGroup* const> groups, const Values& results)
    : kernel_(&kernel), fields_(fields), mesh_(&mesh) {
  FieldState::sync_nodes(fields);
  for (std::int64_t offset = 0; const UpperSideGroup* group : groups) {
    UpperSideWork& work = add_upper_sides(*group);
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
    const Array values = field.values().array();
    const std::int64_t* offsets =
        field.region() ? field.plans().storage().selection().offsets.device().data() : nullptr;
    FieldBinding& bound =
        cells_.emplace_back(FieldBinding{values.first, values.stride, offsets, halos_.data() + halos_.size()});
    bound.element = field.element();
    bound.dirichlet_axes = writes(use) && kernel_applies_dirichlet(field) ? field.dirichlet_axes() : 0;
    // A sweep would mirror cells that other threads are writing.
    const bool mirrors = field.scheme().has_boundaries_in_kernels() && field.scheme().nodal == 0 && !kernel_->sweeps &&
                         !use.reads.empty() && mesh_->domain().touches_boundary(Node{});
    if (mirrors || bound.dirichlet_axes != 0) bound.boundaries = field.boundaries_on_device();
    for (const Read& read : use.reads) {
      HaloBinding& halo = halos_.emplace_back();
      if (read.footprint.directions == 0) continue;
      const HaloBufferPlan& plan = field.plans().halo_buffers(blocks, read.footprint, mirrors);
      may_overlap_ &= !plan.reads_far;
      halo = field.halo(plan, read, jobs_);
    }
  }
}

/// Each flux is computed on the finer side of the coarse-fine interfaces, for the coarser side to use.
void Bindings::bind_fluxes() {
  for (const FluxUse& flux : kernel_->fluxes) {
    const FineFaces& faces = mesh_->planned().fine_faces(flux.axis);
    const Values& results = mesh_->planned().flux_space(fluxes_.size(), flux.element, faces.size);
    for (const Plane& plane : faces.planes) {
      const Array stored = results.array(0, plane.offset);
      add_upper_sides(plane.group, static_cast<int>(fluxes_.size())).fields.back() = {.stored = stored.first,
                                                                                      .stored_stride = stored.stride};
    }
    fluxes_.push_back({faces.table.device().data(), results.array().first, results.array().stride});
  }
}

UpperSideWork& Bindings::add_upper_sides(const UpperSideGroup& group, int flux) {
  const KernelInfo& running = flux < 0 ? *kernel_ : *kernel_->fluxes[flux].on_faces;
  groups_.push_back(&group);
  return upper_sides_.emplace_back(UpperSideWork{group.grid, group.blocks.device(), group.sides, group.shift,
                                                 std::vector<UpperSideBinding>(running.fields.size()), flux});
}

void Bindings::gather() {
  struct Gather {
    UpperSideBinding* binding;
    const FieldState* field;
    const GatherPlan* plan;
    std::size_t byte_offset;
  };
  std::vector<Gather> gathers;
  std::size_t bytes = 0;
  for (std::size_t number = 0; number < upper_sides_.size(); ++number) {
    UpperSideWork& work = upper_sides_[number];
    const FluxUse* flux = work.flux < 0 ? nullptr : &kernel_->fluxes[work.flux];
    for (std::size_t f = 0; f < (flux != nullptr ? flux->fields.size() : fields_.size()); ++f) {
      const FieldUse& use = (flux != nullptr ? flux->on_faces : kernel_)->fields[f];
      if (!reads(use)) continue;
      const FieldState* field = fields_[flux != nullptr ? flux->fields[f] : f];
      const GatherPlan& plan = field->plans().gather(*groups_[number], extent(use.reads));
      // A field's own upper sides are read from upper sides alone, which run last.
      if (writes(use) && work.fields[f].stored == nullptr && plan.plan.late_list().task_count > 0) may_overlap_ = false;
      gathers.push_back({&work.fields[f], field, &plan, bytes});
      bytes += (plan.size * field->element().bytes() + 63) / 64 * 64;
    }
  }

  std::byte* space = mesh_->planned().gather_space(bytes);
  for (const auto& [binding, field, plan, byte_offset] : gathers) {
    binding->gathered = space + byte_offset;
    binding->gathered_stride = plan->size;
    jobs_.push_back(field->batch(plan->plan, field->values().array(), {space + byte_offset, plan->size}));
  }
  std::erase_if(upper_sides_, [](const UpperSideWork& work) { return work.blocks.empty(); });
}

}  // namespace amr::detail
