#include "field/mesh_state.hpp"

#include <algorithm>
#include <utility>

#include "fail.hpp"
#include "field/field_state.hpp"
#include "mesh/partition.hpp"

namespace amr::detail {

MeshState::MeshState(Backend& backend, std::shared_ptr<Comm> comm, const Domain& domain,
                     std::vector<std::int8_t> levels)
    : backend_(&backend), comm_(std::move(comm)), marks_(domain.block_count(), Mark::none) {
  if (!comm_->is_alone()) curve_ = blocks_along_curve(domain);
  planned_ = lay_out(domain, std::move(levels));
}

std::unique_ptr<PlannedLayout> MeshState::lay_out(const Domain& domain, std::vector<std::int8_t> levels,
                                                  const Layout* earlier) {
  Assignment assignment{.levels = std::move(levels), .rank = comm_->rank()};
  if (!comm_->is_alone())
    assignment.owners = choose_owners(domain, curve_, assignment.levels, comm_->size(),
                                      planned_ ? layout().owners() : std::span<const int>());
  return std::make_unique<PlannedLayout>(*backend_, *comm_, domain, std::move(assignment), earlier);
}

void MeshState::forget_unused_sharp_cells() {
  std::set<const SharpCells*> used;
  for (const FieldState* field : fields_) used.insert(field->scheme().sharp.get());
  planned_->forget_sharp_cells_except(used);
}

const std::vector<int>& MeshState::curve() {
  if (curve_.empty()) curve_ = blocks_along_curve(domain());
  return curve_;
}

void MeshState::check_level(const std::string& who, int level) const {
  if (level < 0 || level >= domain().levels)
    fail(who, ": level ", level, " is out of range: the mesh has levels 0 to ", domain().levels - 1);
}

void MeshState::check_axis(const std::string& who, int axis) const {
  if (axis < 0 || axis >= domain().dimensions)
    fail(who, ": axis ", axis, " is out of range: the mesh has axes 0 to ", domain().dimensions - 1);
}

Index MeshState::checked_block(const char* who, std::span<const int> block) const {
  const auto listed = [&](std::span<const int> values) {
    return text('{', values[0], ", ", values[1], block.size() == 3 ? text(", ", values[2]) : "", '}');
  };
  Index index{};
  for (std::size_t axis = 0; axis < block.size(); ++axis) {
    if (block[axis] < 0 || block[axis] >= domain().blocks[axis])
      fail(who, ": block ", listed(block), " is out of range: the mesh has ", listed(domain().blocks), " blocks");
    index[axis] = block[axis];
  }
  return index;
}

void MeshState::forget(const BlockSet& set) {
  for (FieldState* field : fields_) field->forget_halo_buffers_of(set);
  planned_->forget(set);
}

void MeshState::mark(const Index& block, Mark mark) {
  Mark& strongest = marks_[domain().number(block)];
  strongest = std::max(strongest, mark);
}

const std::vector<Mark>& MeshState::gather_marks() {
  comm_->combine(std::as_writable_bytes(std::span(marks_)), Combination::max_of_int8);
  return marks_;
}

}  // namespace amr::detail
