#include "field/field_state.hpp"

#include <algorithm>
#include <new>

#include "fail.hpp"

namespace amr::detail {
namespace {

Scheme make_scheme(const FieldOptions& options, Element element, int dimensions) {
  Scheme scheme{.transfer = element.integer ? Transfer::constant : options.transfer,
                .takes_lower_child = element.integer,
                .prolong = options.prolong != nullptr ? &options.prolong({}) : nullptr,
                .restrict = options.restrict != nullptr ? &options.restrict({}) : nullptr};
  for (int axis = 0; axis < dimensions; ++axis)
    if (is_nodal_along(options.centring, axis)) scheme.nodal |= 1U << axis;
  return scheme;
}

}  // namespace

unsigned varying_boundaries(std::span<const BoundaryCondition> boundaries) {
  unsigned varying = 0;
  for (std::size_t number = 0; number < boundaries.size(); ++number)
    if (boundaries[number].varies) varying |= 1U << (number % boundary_count);
  return varying;
}

FieldState::FieldState(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name,
                       Element element, const FieldOptions& options, std::vector<BoundaryCondition> boundaries)
    : mesh_(std::move(mesh)),
      region_(std::move(region)),
      number_(mesh_->next_number()),
      name_(std::move(name)),
      element_(element),
      options_(options),
      scheme_(make_scheme(options, element, mesh_->domain().dimensions)),
      boundaries_(std::move(boundaries)) {
  scheme_.varying_boundaries = varying_boundaries(boundaries_);
  scheme_.region = blocks_of(region_.get());
  scheme_.on_gpu = mesh_->backend().kind() != Device::cpu;
  Comm& comm = mesh_->comm();
  comm.begin("a new field", name_, element.components, element.scalar_bytes, scheme_.nodal, scheme_.transfer,
             region_ ? region_->number() : -1);
  comm.together([&] { allocate(); });
  comm.or_abort([&] { changed(); });
  mesh_->attach(*this);
}

FieldState::~FieldState() {
  untie();
  mesh_->detach(*this);
}

void FieldState::tie(std::span<FieldState* const> fields) {
  for (FieldState* field : fields) field->untie();
  // A cell and its children have the same height, and so must have the same flux through their tops.
  if (FieldState& vertical = *fields.back(); vertical.mesh_->domain().layers) {
    vertical.scheme_.transfer = Transfer::constant;
    vertical.scheme_.prolong = vertical.scheme_.restrict = nullptr;
    vertical.changed_within_boundaries();
    fields = fields.first(2);
  }
  for (std::size_t axis = 0; axis < fields.size(); ++axis) {
    FieldState& field = *fields[axis];
    for (std::size_t turn = 1; turn < fields.size(); ++turn)
      field.tied_.push_back(fields[(axis + turn) % fields.size()]);
    field.scheme_.prolong = field.scheme_.restrict = nullptr;
  }
  fields[0]->note_varying_boundaries();
  fields[0]->changed_within_boundaries();
}

std::vector<FieldState*> FieldState::with_tied() {
  std::vector all{this};
  all.insert(all.end(), tied_.begin(), tied_.end());
  return all;
}

void FieldState::untie() noexcept {
  for (FieldState* other : std::exchange(tied_, {})) {
    other->tied_.clear();
    other->untie();
  }
  if (!scheme_.tied) return;
  const Scheme own = make_scheme(options_, element_, mesh_->domain().dimensions);
  scheme_.tied.reset();
  scheme_.prolong = own.prolong;
  scheme_.restrict = own.restrict;
  changed_within_boundaries();
}

void FieldState::note_varying_boundaries() {
  scheme_.varying_boundaries = varying_boundaries(boundaries_);
  const auto describe_ties = [](FieldState& field) {
    std::array<TiedScheme, 2>& schemes = field.scheme_.tied.emplace();
    for (std::size_t turn = 0; const FieldState* other : field.tied_)
      schemes[turn++] = {other->scheme_.transfer, other->scheme_.varying_boundaries};
  };
  if (is_tied()) describe_ties(*this);
  for (FieldState* other : tied_) describe_ties(*other);
}

void FieldState::allocate() {
  const std::int64_t size = plans().storage().size();
  try {
    boundaries_on_device_ = mesh_->backend().mirror(std::as_bytes(std::span(boundaries_)));
    if (plans().boundaries() != nullptr)
      boundary_values_ = Values(mesh_->backend(), element_, plans().boundaries()->size);
    data_.values = Values(mesh_->backend(), element_, size);
  } catch (const std::bad_alloc&) {
    fail(label(), ": the mesh is too large for memory: its ", plans().storage().selection().cells, " cells",
         mesh_->comm().is_alone() ? "" : text(" on rank ", mesh_->comm().rank()), " need ",
         memory_size(static_cast<double>(size) * static_cast<double>(element_.bytes())), ", and the ",
         mesh_->backend().kind() == Device::cpu ? "machine" : "GPU", " has ",
         memory_size(static_cast<double>(mesh_->backend().available_bytes())), " free");
  }
}

PlanRun FieldState::batch(const Plan& plan, Array source, Array target, int first, int count) const {
  const Element part{element_.integer, element_.scalar_bytes, count < 0 ? element_.components : count};
  const auto conditions = [&](const FieldState& field) {
    return field.boundaries_on_device() + (std::ptrdiff_t{first} * boundary_count);
  };
  PlanRun run{
      &plan,
      {{}, part, source, target, boundary_values_.array(first), conditions(*this), scheme_.prolong, scheme_.restrict},
      number_,
      first};
  for (std::size_t turn = 0; const FieldState* other : tied_)
    run.batch.tied[turn++] = {other->values().array(first), other->boundary_values_.array(first), conditions(*other)};
  return run;
}

void FieldState::run_in_place(const Plan& plan, const Values& values) {
  mesh_->run(batch(plan, values.array(), values.array()));
}

void FieldState::sync_nodes(std::span<FieldState* const> fields) {
  if (!fields.empty() && !fields[0]->mesh_->planned().tier().is_whole()) return;
  std::vector<FieldState*> stale;
  const auto note = [&](FieldState* field) {
    if (!field->data_.nodes_in_sync && field->scheme_.nodal != 0 && std::ranges::count(stale, field) == 0)
      stale.push_back(field);
  };
  for (FieldState* field : fields) {
    note(field);
    std::ranges::for_each(field->tied_, note);
  }
  if (stale.empty()) return;
  std::vector<PlanRun> runs;
  runs.reserve(stale.size());
  for (FieldState* field : stale)
    runs.push_back(field->batch(field->plans().sync_nodes(), field->values().array(), field->values().array()));
  stale.front()->mesh_->exchange().run(runs);
  for (FieldState* field : stale) field->data_.nodes_in_sync = true;
}

HaloBinding FieldState::halo(const HaloBufferPlan& plan, const Read& read, std::vector<PlanRun>& batches) {
  if (plan.size == 0 && mesh_->comm().is_alone()) return {plan.table.device().data(), nullptr, 0};

  const auto found = std::ranges::find_if(data_.halo_buffers, [&](const HaloBuffers& halo_buffers) {
    return halo_buffers.plan == &plan && halo_buffers.first <= read.first &&
           read.first + read.count <= halo_buffers.first + halo_buffers.count;
  });
  HaloBuffers* halo_buffers = found != data_.halo_buffers.end() ? &*found : nullptr;
  if (halo_buffers == nullptr) {
    const int first = scheme_.couples_components() ? 0 : read.first;
    const int count = scheme_.couples_components() ? element_.components : read.count;
    halo_buffers = &spare_halo_buffers(count, plan.size);
    batches.push_back(batch(plan.plan, values().array(first), halo_buffers->values.array(), first, count));
    halo_buffers->plan = &plan;
    halo_buffers->first = first;
    halo_buffers->count = count;
  }
  const Array array = halo_buffers->values.array(read.first - halo_buffers->first);
  return {plan.table.device().data(), array.first, array.stride};
}

/// Stale halo buffers give up their memory, so a field holds only as many as are ever current together.
FieldState::HaloBuffers& FieldState::spare_halo_buffers(int components, std::int64_t size) {
  HaloBuffers* too_small = nullptr;
  for (HaloBuffers& halo_buffers : data_.halo_buffers) {
    if (halo_buffers.plan != nullptr) continue;
    if (halo_buffers.values.can_hold(components, size)) return halo_buffers;
    too_small = &halo_buffers;
  }
  HaloBuffers& halo_buffers = too_small != nullptr ? *too_small : data_.halo_buffers.emplace_back();
  halo_buffers.values =
      halo_buffers.values.grown(mesh_->backend(), {element_.integer, element_.scalar_bytes, components}, size);
  return halo_buffers;
}

void FieldState::forget_halo_buffers() {
  for (HaloBuffers& halo_buffers : data_.halo_buffers) halo_buffers.plan = nullptr;
}

void FieldState::forget_halo_buffers_of(const BlockSet& launch) {
  for (HaloBuffers& halo_buffers : data_.halo_buffers)
    if (halo_buffers.plan != nullptr && halo_buffers.plan->launch == &launch) halo_buffers.plan = nullptr;
}

void FieldState::extract(std::span<const Excerpt> excerpts, std::span<std::byte> host, bool covers_all, int boundary) {
  mesh_->check_reads();
  sync_nodes();
  Backend& backend = mesh_->backend();
  const Plan plan = plans().extract(excerpts, boundary);
  const Buffer mirror = covers_all ? backend.mirror_to_fetch(host) : backend.mirror(host);
  mesh_->run(batch(plan, values().array(), {mirror.get(), 1}));
  if (!host.empty()) backend.fetch(mirror.get(), host);
}

void FieldState::changed_within_boundaries() {
  ++version_;
  forget_halo_buffers();
  for (FieldState* other : tied_) other->forget_halo_buffers();
  data_.nodes_in_sync = false;
}

void FieldState::changed(const BlockSet* blocks) {
  changed_within_boundaries();
  if (dirichlet_axes() != 0) run_in_place(plans().apply_dirichlet(mesh_->planned().launched(blocks)), values());
}

Axes FieldState::dirichlet_axes() const {
  Axes axes = 0;
  for (std::size_t number = 0; scheme_.nodal != 0 && number < boundaries_.size(); ++number)
    if (const auto axis = static_cast<int>(number % boundary_count / 2);
        boundaries_[number].dirichlet && mesh_->domain().has_boundaries(axis))
      axes |= 1U << axis;
  return axes & scheme_.nodal;
}

const BoundaryStorage& FieldState::prepare_boundary(int boundary) {
  Scheme varying = scheme_;
  varying.varying_boundaries |= 1U << boundary;
  const VaryingBoundaries& boundaries = *mesh_->planned().plans(varying).boundaries();
  if (!boundary_values_.can_hold(element_.components, boundaries.size))
    boundary_values_ = Values(mesh_->backend(), element_, boundaries.size);
  return *boundaries.each[boundary];
}

void FieldState::copy_boundary_values(const FieldState& like) {
  if (scheme_.varying_boundaries == 0) return;
  const Plan plan = plans().fill_boundaries_from(like.plans());
  mesh_->run(like.batch(plan, {}, boundary_values_.array()));
  changed();
}

void FieldState::set_boundary(int boundary, const BoundaryCondition& condition, int first_component, int count) {
  bool differs = false;
  for (int component = first_component; component < first_component + count; ++component)
    differs |= std::exchange(boundaries_[(component * boundary_count) + boundary], condition) != condition;
  if (!differs && !condition.varies) return;
  if (differs) mesh_->backend().refresh(boundaries_on_device_, std::as_bytes(std::span(boundaries_)));
  note_varying_boundaries();
  if (condition.varies) run_in_place(plans().sync_boundary_nodes(), boundary_values_);
  changed();
}

void FieldState::replace_boundaries(const std::vector<BoundaryCondition>& boundaries) {
  std::ranges::copy(boundaries, boundaries_.begin());
  mesh_->backend().refresh(boundaries_on_device_, std::as_bytes(std::span(boundaries_)));
  note_varying_boundaries();
}

void FieldState::set_sharp_cells(const std::shared_ptr<const SharpCells>& cells) {
  if (scheme_.sharp == cells) return;
  scheme_.sharp = cells;
  changed_within_boundaries();
}

void FieldState::swap_data(FieldState& other) {
  std::swap(data_, other.data_);
  ++version_, ++other.version_;
  // Their halos came from the values of the tied fields too.
  for (FieldState* field : {this, &other})
    if (is_tied() || other.is_tied()) field->changed_within_boundaries();
  if (boundaries_ == other.boundaries_ && scheme_.varying_boundaries == 0) {
    if (scheme_ == other.scheme_) return;
    // The nodal values on the boundaries are right already.
    for (FieldState* field : {this, &other}) {
      field->forget_halo_buffers();
      field->data_.nodes_in_sync = false;
    }
    return;
  }
  changed();
  other.changed();
}

}  // namespace amr::detail
