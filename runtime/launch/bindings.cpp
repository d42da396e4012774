#include "launch/bindings.hpp"

namespace amr::detail {
namespace {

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

Axes written_centrings(const KernelInfo& kernel, Fields fields) {
  Axes nodal = 0;
  for (std::size_t number = 0; number < fields.size(); ++number)
    if (writes(kernel.fields[number])) nodal |= fields[number]->scheme().nodal;
  return nodal;
}

Bindings::Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Selection& blocks,
                   const Coupling& coupling)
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
  bind_fluxes(coupling);
  bind_upper_sides(blocks, bind_outputs());
  gather();
  for (std::size_t number = 0; !coupling.samples.empty() && number < jobs_.size(); ++number)
    jobs_[number].batch.samples = coupling.samples[number];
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
  cells_.reserve(kernel_->fields.size());
  for (std::size_t number = 0; number < fields_.size(); ++number) {
    FieldState& field = *fields_[number];
    const FieldUse& use = kernel_->fields[number];
    const Array values = field.values().array();
    PlannedLayout& planned = field.mesh()->planned();
    const std::int64_t* offsets =
        field.region() || use.on_surface ? planned.offsets(field.plans().storage().selection()) : nullptr;
    FieldBinding& bound =
        cells_.emplace_back(FieldBinding{values.first, values.stride, offsets, halos_.data() + halos_.size()});
    bound.element = field.element();
    bound.dirichlet_axes = writes(use) && has_boundaries_in_kernels(field, *mesh_) ? field.dirichlet_axes() : 0;
    // A sweep would mirror cells that other threads are writing.
    const bool mirrors = has_boundaries_in_kernels(field, *mesh_) && field.scheme().nodal == 0 && !kernel_->sweeps &&
                         !use.reads.empty() && mesh_->domain().touches_boundary(Node{});
    if (mirrors || bound.dirichlet_axes != 0) bound.boundaries = field.boundaries_on_device();
    for (const Read& read : use.reads) {
      HaloBinding& halo = halos_.emplace_back();
      if (read.footprint.directions == 0) continue;
      const HaloBufferPlan& plan =
          field.plans().halo_buffers(use.on_surface ? planned.launched(blocks.set) : blocks, read.footprint, mirrors);
      may_overlap_ &= !plan.reads_far;
      halo = field.halo(plan, read, jobs_);
    }
  }
}

std::vector<Bindings::Output> Bindings::bind_outputs() {
  std::vector<Output> outputs;
  const bool marches = kernel_->march != March::none;
  for (std::size_t number = 0; number < fields_.size(); ++number)
    if (const FieldState* field = fields_[number]; writes(kernel_->fields[number]) && field->scheme().nodal != 0)
      outputs.push_back({number, &field->plans(), &field->values(), field});
  if (!marches) return outputs;

  // The tops of the columns lie over the cells of the surface too.
  for (std::size_t number = 0; number < fields_.size(); ++number)
    if (const FieldUse& use = kernel_->fields[number];
        writes(use) && use.on_surface && fields_[number]->scheme().nodal == 0)
      outputs.push_back({number, &fields_[number]->plans(), &fields_[number]->values(), fields_[number]});
  PlannedLayout& surface = mesh_->surface()->planned();
  Plans& plans = surface.plans({.nodal = written_centrings(*kernel_, fields_) & 3U});
  const Values& carried =
      mesh_->planned().flux_space(kernel_->fluxes.size(), kernel_->fields.back().element, plans.storage().size());
  cells_.push_back({carried.array().first, carried.array().stride, surface.offsets(surface.layout().whole()), nullptr});
  outputs.push_back({fields_.size(), &plans, &carried, nullptr});
  return outputs;
}

void Bindings::bind_upper_sides(const Selection& blocks, std::span<const Output> outputs) {
  const bool marches = kernel_->march != March::none;
  // Every column that runs has a top if any has, so that all start in the same layer.
  const bool has_tops = marches && has(written_centrings(*kernel_, fields_), 2);
  may_overlap_ &= !has_tops;
  for (std::size_t number = 0; number < blocks.upper_side_groups.size(); ++number) {
    const UpperSideGroup& group = blocks.upper_side_groups[number];
    const auto stores = [&](const Output& output) {
      return is_subset(group.sides & (kernel_->fields[output.number].on_surface ? 3U : 7U),
                       output.plans->scheme().nodal);
    };
    const auto needs = [&](const Output& output) {
      if (output.field == nullptr) return false;
      if (!marches) return stores(output) && !is_dirichlet(*output.field, group);
      return is_subset(group.sides & 3U, output.field->scheme().nodal) && (has_tops || !has(group.sides, 2));
    };
    if (!mesh_->planned().tier().may_hold(group.grid->level) || std::ranges::none_of(outputs, needs)) continue;
    UpperSideWork& work = add_upper_sides(group);
    for (const Output& output : outputs)
      if (marches ? stores(output) : needs(output)) work.fields[output.number] = stored_in(output, blocks, number);
  }
}

UpperSideBinding Bindings::stored_in(const Output& output, const Selection& blocks, std::size_t group) const {
  const Selection* launch = &blocks;
  if (const UpperSideGroup& above = blocks.upper_side_groups[group]; kernel_->fields[output.number].on_surface) {
    if (const Array cells = output.values->array(); (above.sides & 3U) == 0)
      return {.stored = cells.first, .stored_stride = cells.stride, .starts = output.plans->starts_under(above)};
    launch = &mesh_->surface()->planned().launched(blocks.set);
    const auto lies_under = [&](const UpperSideGroup& under) {
      return under.sides == (above.sides & 3U) && under.grid->level == above.grid->level;
    };
    group = std::ranges::find_if(launch->upper_side_groups, lies_under) - launch->upper_side_groups.begin();
  }
  const Array stored = output.values->array(0, output.plans->storage().upper_side_offset(group));
  return {.stored = stored.first,
          .stored_stride = stored.stride,
          .starts = output.plans->upper_side_starts(*launch, group)};
}

std::size_t Bindings::top_count() const {
  if (kernel_->march == March::none || !kernel_->fluxes.empty()) return 0;
  return std::ranges::count_if(upper_sides_, [](const UpperSideWork& work) { return has(work.sides, 2); });
}

/// Each flux is computed on the finer side of the coarse-fine interfaces, for the coarser side to use.
void Bindings::bind_fluxes(const Coupling& coupling) {
  PlannedLayout& planned = mesh_->planned();
  for (const FluxUse& flux : kernel_->fluxes) {
    const FineFaces& faces = planned.fine_faces(flux.axis);
    const std::size_t number = fluxes_.size();
    const Array own = coupling.fluxes.empty() ? planned.flux_space(number, flux.element, faces.size).array() : Array{};
    const auto [stored, read] = coupling.fluxes.empty() ? Coupling::Flux{own, own} : coupling.fluxes[number];
    for (const Plane& plane : faces.planes)
      if (coupling.computes_fluxes && planned.tier().may_hold(plane.group.grid->level))
        add_upper_sides(plane.group, static_cast<int>(number)).fields.back() = {
            .stored = static_cast<std::byte*>(stored.first) + (plane.offset * flux.element.scalar_bytes),
            .stored_stride = stored.stride};
    fluxes_.push_back({faces.table.device().data(), read.first, read.stride});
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
