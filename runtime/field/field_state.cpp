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
    if (is_sampled(options.centring, axis)) scheme.sampled |= 1U << axis;
  return scheme;
}

}  // namespace

unsigned varying_walls(std::span<const Wall> walls) {
  unsigned varying = 0;
  for (std::size_t number = 0; number < walls.size(); ++number)
    if (walls[number].varies) varying |= 1U << (number % wall_count);
  return varying;
}

FieldState::FieldState(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name,
                       Element element, const FieldOptions& options, std::vector<Wall> walls)
    : mesh_(std::move(mesh)),
      region_(std::move(region)),
      number_(mesh_->next_number()),
      name_(std::move(name)),
      element_(element),
      options_(options),
      scheme_(make_scheme(options, element, mesh_->domain().dimensions)),
      walls_(std::move(walls)) {
  scheme_.varying_walls = varying_walls(walls_);
  scheme_.region = blocks_of(region_.get());
  scheme_.on_gpu = mesh_->processor().kind() != Device::cpu;
  Team& team = mesh_->team();
  team.begin("a new field", name_, element.components, element.scalar_bytes, scheme_.sampled, scheme_.transfer,
             region_ ? region_->number() : -1);
  team.together([&] { allocate(); });
  team.or_abort([&] { changed(); });
  mesh_->attach(*this);
}

FieldState::~FieldState() { mesh_->detach(*this); }

void FieldState::allocate() {
  const std::int64_t size = plans().storage().size();
  try {
    walls_on_device_ = mesh_->processor().mirror(std::as_bytes(std::span(walls_)));
    if (plans().walls() != nullptr) wall_values_ = Values(mesh_->processor(), element_, plans().walls()->size);
    data_.values = Values(mesh_->processor(), element_, size);
  } catch (const std::bad_alloc&) {
    fail(label(), ": the mesh is too large for memory: its ", plans().storage().selection().cells, " cells",
         mesh_->team().is_alone() ? "" : text(" on rank ", mesh_->team().rank()), " need ",
         memory_size(static_cast<double>(size) * static_cast<double>(element_.bytes())), ", and the ",
         mesh_->processor().kind() == Device::cpu ? "machine" : "GPU", " has ",
         memory_size(static_cast<double>(mesh_->processor().available_bytes())), " free");
  }
}

PlanRun FieldState::batch(const Plan& plan, Array source, Array target, int first, int count) const {
  const Element part{element_.integer, element_.scalar_bytes, count < 0 ? element_.components : count};
  const Wall* walls = walls_on_device() + (std::ptrdiff_t{first} * wall_count);
  return {&plan, {{}, part, source, target, wall_values_.array(first), walls, scheme_.prolong, scheme_.restrict}};
}

void FieldState::run_in_place(const Plan& plan, const Values& values) {
  mesh_->run(batch(plan, values.array(), values.array()));
}

void FieldState::settle(std::span<FieldState* const> fields) {
  std::vector<PlanRun> runs;
  for (auto field = fields.begin(); field != fields.end(); ++field)
    if (FieldState& own = **field;
        !own.data_.settled && own.scheme_.sampled != 0 && std::find(fields.begin(), field, &own) == field)
      runs.push_back(own.batch(own.plans().settle(), own.values().array(), own.values().array()));
  if (!runs.empty()) fields.front()->mesh_->exchange().run(runs);
  for (FieldState* field : fields) field->data_.settled = true;
}

HaloBinding FieldState::halo(const StripPlan& plan, const Read& read, std::vector<PlanRun>& batches) {
  if (plan.size == 0 && mesh_->team().is_alone()) return {plan.table.device().data(), nullptr, 0};

  const auto found = std::ranges::find_if(data_.strips, [&](const Strips& strips) {
    return strips.plan == &plan && strips.first <= read.first && read.first + read.count <= strips.first + strips.count;
  });
  Strips* strips = found != data_.strips.end() ? &*found : nullptr;
  if (strips == nullptr) {
    const int first = scheme_.couples_components() ? 0 : read.first;
    const int count = scheme_.couples_components() ? element_.components : read.count;
    strips = &spare_strips(count, plan.size);
    batches.push_back(batch(plan.plan, values().array(first), strips->values.array(), first, count));
    strips->plan = &plan;
    strips->first = first;
    strips->count = count;
  }
  const Array array = strips->values.array(read.first - strips->first);
  return {plan.table.device().data(), array.first, array.stride};
}

/// Stale strips give up their memory, so a field holds only as many as are ever current together.
FieldState::Strips& FieldState::spare_strips(int components, std::int64_t size) {
  Strips* too_small = nullptr;
  for (Strips& strips : data_.strips) {
    if (strips.plan != nullptr) continue;
    if (strips.values.can_hold(components, size)) return strips;
    too_small = &strips;
  }
  Strips& strips = too_small != nullptr ? *too_small : data_.strips.emplace_back();
  strips.values = strips.values.grown(mesh_->processor(), {element_.integer, element_.scalar_bytes, components}, size);
  return strips;
}

void FieldState::forget_strips() {
  for (Strips& strips : data_.strips) strips.plan = nullptr;
}

void FieldState::forget_strips_of(const BlockSet& launch) {
  for (Strips& strips : data_.strips)
    if (strips.plan != nullptr && strips.plan->launch == &launch) strips.plan = nullptr;
}

void FieldState::extract(std::span<const Excerpt> excerpts, std::span<std::byte> host, bool covers_all, int wall) {
  mesh_->check_reads();
  settle();
  Processor& processor = mesh_->processor();
  const Plan plan = plans().extract(excerpts, wall);
  const Buffer mirror = covers_all ? processor.mirror_to_fetch(host) : processor.mirror(host);
  mesh_->run(batch(plan, values().array(), {mirror.get(), 1}));
  if (!host.empty()) processor.fetch(mirror.get(), host);
}

void FieldState::changed_within_walls() {
  ++version_;
  forget_strips();
  data_.settled = false;
}

void FieldState::changed(const BlockSet* blocks) {
  changed_within_walls();
  if (pinned_axes() != 0) run_in_place(plans().pin(mesh_->planned().selection(blocks)), values());
}

Axes FieldState::pinned_axes() const {
  Axes axes = 0;
  for (std::size_t number = 0; scheme_.sampled != 0 && number < walls_.size(); ++number)
    if (const auto axis = static_cast<int>(number % wall_count / 2);
        walls_[number].dirichlet && mesh_->domain().has_walls(axis))
      axes |= 1U << axis;
  return axes & scheme_.sampled;
}

const WallStorage& FieldState::prepare_wall(int wall) {
  Scheme varying = scheme_;
  varying.varying_walls |= 1U << wall;
  const Walls& walls = *mesh_->planned().plans(varying).walls();
  if (!wall_values_.can_hold(element_.components, walls.size))
    wall_values_ = Values(mesh_->processor(), element_, walls.size);
  return *walls.each[wall];
}

void FieldState::copy_wall_values(const FieldState& like) {
  if (scheme_.varying_walls == 0) return;
  const Plan plan = plans().fill_walls_from(*like.plans().walls());
  mesh_->run(like.batch(plan, {}, wall_values_.array()));
  changed();
}

void FieldState::set_wall(int wall, const Wall& condition, int first_component, int count) {
  bool differs = false;
  for (int component = first_component; component < first_component + count; ++component)
    differs |= std::exchange(walls_[(component * wall_count) + wall], condition) != condition;
  if (!differs && !condition.varies) return;
  if (differs) mesh_->processor().refresh(walls_on_device_, std::as_bytes(std::span(walls_)));
  scheme_.varying_walls = varying_walls(walls_);
  if (condition.varies) run_in_place(plans().settle_walls(), wall_values_);
  changed();
}

void FieldState::replace_walls(const std::vector<Wall>& walls) {
  std::ranges::copy(walls, walls_.begin());
  mesh_->processor().refresh(walls_on_device_, std::as_bytes(std::span(walls_)));
  scheme_.varying_walls = varying_walls(walls_);
}

void FieldState::set_sharp_cells(const std::shared_ptr<const SharpCells>& cells) {
  if (scheme_.sharp == cells) return;
  scheme_.sharp = cells;
  changed_within_walls();
}

void FieldState::swap_data(FieldState& other) {
  std::swap(data_, other.data_);
  ++version_, ++other.version_;
  if (walls_ == other.walls_ && scheme_.varying_walls == 0) {
    if (scheme_ == other.scheme_) return;
    // The samples on the walls are right already.
    for (FieldState* field : {this, &other}) {
      field->forget_strips();
      field->data_.settled = false;
    }
    return;
  }
  changed();
  other.changed();
}

}  // namespace amr::detail
