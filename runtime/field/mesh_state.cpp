#include "field/mesh_state.hpp"

#include <algorithm>
#include <deque>
#include <new>
#include <utility>

#include "fail.hpp"
#include "field/field_state.hpp"
#include "field/profile.hpp"

namespace amr::detail {

PlannedLayout::PlannedLayout(Processor& processor, const Domain& domain, std::vector<std::int8_t> levels)
    : processor_(&processor), layout_(processor, domain, std::move(levels)) {}

Plans& PlannedLayout::plans(const Scheme& scheme) {
  return plans_.try_emplace(scheme, *processor_, layout_, scheme).first->second;
}

std::byte* PlannedLayout::gather_space(std::size_t bytes) {
  if (bytes > gather_bytes_) {
    gather_space_ = processor_->allocate(bytes);
    gather_bytes_ = bytes;
  }
  return gather_space_.get();
}

const FineFaces& PlannedLayout::fine_faces(int axis) {
  return fine_faces_.try_emplace(axis, *processor_, layout_, axis).first->second;
}

const Values& PlannedLayout::flux_space(std::size_t number, Element element, std::int64_t size) {
  Values& space = flux_spaces_[{number, element.scalar_bytes}];
  if (!space.can_hold(element.components, size)) space = space.grown(*processor_, element, size);
  return space;
}

MeshState::MeshState(Processor& processor, const Domain& domain, int start_level)
    : processor_(&processor),
      planned_(std::make_unique<PlannedLayout>(
          processor, domain, std::vector(domain.block_count(), static_cast<std::int8_t>(start_level)))),
      marks_(domain.block_count(), Mark::none) {}

void MeshState::check_level(const std::string& who, int level) const {
  if (level < 0 || level >= domain().levels)
    fail(who, ": level ", level, " is out of range: the mesh has levels 0 to ", domain().levels - 1);
}

void MeshState::check_axis(const std::string& who, int axis) const {
  if (axis < 0 || axis >= domain().dimensions)
    fail(who, ": axis ", axis, " is out of range: the mesh has axes 0 to ", domain().dimensions - 1);
}

void MeshState::mark(const Index& block, Mark mark) {
  Mark& strongest = marks_[domain().number(block)];
  strongest = std::max(strongest, mark);
}

bool MeshState::regrid(const RegridOptions& options) {
  if (options.buffer < 0) fail("regrid: the buffer is ", options.buffer, ", but must not be negative");
  const Timed timed(*processor_, "(regrid)");
  std::vector<std::int8_t> levels;
  bool changed = false;
  try {
    levels = new_levels(domain(), layout().levels(), marks_, options);
    changed = levels != layout().levels();
    if (changed) move_to(levels);
  } catch (const std::bad_alloc&) {
    fail("regrid: out of memory: the fields need ",
         memory_size(bytes_of_fields(levels.empty() ? layout().levels() : levels)),
         " on the new mesh, besides what they hold now. The mesh and its fields are unchanged");
  }
  std::ranges::fill(marks_, Mark::none);
  return changed;
}

void MeshState::move_to(std::vector<std::int8_t> levels) {
  // Refuse before any page is touched. Asking is slow, so small meshes go straight on.
  const double bytes = bytes_of_fields(levels);
  if (bytes > 0x1p28 && bytes > static_cast<double>(processor_->available_bytes())) throw std::bad_alloc();

  auto next = std::make_unique<PlannedLayout>(*processor_, domain(), std::move(levels));
  std::vector<Values> moved;
  std::vector<Values> moved_walls;
  std::vector<JobBatch> batches;
  std::deque<Plan> wall_copies;
  std::map<Scheme, Plan> copies;
  for (FieldState* field : fields_) {
    field->settle();
    const Plans& plans = next->plans(field->scheme());
    moved.emplace_back(*processor_, field->element(), plans.storage().size());
    const auto [copy, is_new] = copies.try_emplace(field->scheme());
    if (is_new) copy->second = plans.fill_from(field->plans().storage(), field->plans().walls());
    batches.push_back(field->batch(copy->second, field->values().array(), moved.back().array()));
    moved_walls.emplace_back();
    if (plans.walls() == nullptr) continue;
    moved_walls.back() = Values(*processor_, field->element(), plans.walls()->size);
    batches.push_back(field->batch(wall_copies.emplace_back(plans.fill_walls_from(*field->plans().walls())), {},
                                   moved_walls.back().array()));
  }
  processor_->run(batches);

  planned_ = std::move(next);
  for (std::size_t number = 0; number < fields_.size(); ++number)
    fields_[number]->adopt(std::move(moved[number]), std::move(moved_walls[number]));
}

double MeshState::bytes_of_fields(const std::vector<std::int8_t>& levels) const {
  double cells = 0;
  for (const std::int8_t level : levels) cells += static_cast<double>(volume(domain().region({}, level).size));
  double bytes = 0;
  for (const FieldState* field : fields_) bytes += cells * static_cast<double>(field->element().bytes());
  return bytes;
}

}  // namespace amr::detail
