#include "field/mesh_state.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "device/host_memory.hpp"
#include "fail.hpp"
#include "field/field_state.hpp"

namespace amr::detail {

MeshState::MeshState(Backend& backend, std::shared_ptr<Comm> comm, Forest forest, std::optional<Partition> partition)
    : backend_(&backend),
      comm_(std::move(comm)),
      partition_(partition ? std::move(*partition) : Partition(forest, comm_->size())),
      planned_(lay_out(std::move(forest), partition_)),
      marks_(layout().blocks().size()),
      surface_(domain().layers ? new MeshState(this) : nullptr) {}

MeshState::MeshState(MeshState* whole)
    : whole_(whole),
      backend_(whole->backend_),
      comm_(whole->comm_),
      partition_(whole->partition_),
      planned_(lay_out(whole->layout().forest().surface(), partition_)) {}

std::vector<MeshState*> MeshState::parts() {
  if (whole_->surface_) return {whole_, whole_->surface()};
  return {whole_};
}

std::unique_ptr<PlannedLayout> MeshState::lay_out(Forest forest, const Partition& partition, const Layout* earlier) {
  // Asking is slow, so small meshes go straight on.
  const double bytes = static_cast<double>(forest.leaf_count()) * Layout::bytes_per_block / comm_->size();
  if (bytes > 0x1p28 && !fits_in_host(bytes)) throw std::bad_alloc();
  Assignment assignment{.forest = std::move(forest), .own = {}, .rank = comm_->rank()};
  assignment.own = leaves_along_curve(assignment.forest, partition.range(comm_->rank()));
  if (!comm_->is_alone())
    assignment.owner = [partition, domain = assignment.forest.domain()](const Node& node) {
      return partition.owner(domain, node);
    };
  return std::make_unique<PlannedLayout>(*backend_, *comm_, std::move(assignment), earlier);
}

void MeshState::forget_unused_sharp_cells() {
  std::set<const SharpCells*> used;
  for (const FieldState* field : fields_) used.insert(field->scheme().sharp.get());
  planned_->forget_sharp_cells_except(used);
}

void MeshState::check_level(const std::string& who, int level) const {
  if (level < 0 || level >= domain().levels)
    fail(who, ": level ", level, " is out of range: the mesh has levels 0 to ", domain().levels - 1);
}

void MeshState::check_axis(const std::string& who, int axis) const {
  if (axis < 0 || axis >= domain().dimensions)
    fail(who, ": axis ", axis, " is out of range: the mesh has axes 0 to ", domain().dimensions - 1);
}

Node MeshState::checked_root(const char* who, std::span<const int> block) const {
  const auto listed = [&](std::span<const int> values) {
    return text('{', values[0], ", ", values[1], block.size() == 3 ? text(", ", values[2]) : "", '}');
  };
  Index index{};
  for (std::size_t axis = 0; axis < block.size(); ++axis) {
    if (block[axis] < 0 || block[axis] >= domain().blocks[axis])
      fail(who, ": block ", listed(block), " is out of range: the mesh has ", listed(domain().blocks), " blocks");
    index[axis] = block[axis];
  }
  return {0, index};
}

void MeshState::confine(const Tier& tier) const {
  planned_->confine(tier);
  if (surface_) surface_->confine(tier);
}

void MeshState::forget(const BlockSet& set) {
  note_ended_part();
  for (MeshState* part : parts()) {
    for (FieldState* field : part->fields_) field->forget_halo_buffers_of(set);
    part->planned_->forget(set, part->surface_ ? &part->surface_->planned() : nullptr);
  }
}

void MeshState::mark_root(const Node& root, Mark mark) {
  whole_->root_marks_.resize(domain().root_count());
  Mark& strongest = whole_->root_marks_[domain().root_number(root)];
  strongest = std::max(strongest, mark);
}

const std::vector<Mark>& MeshState::gather_marks() {
  if (whole_ != this) return whole_->gather_marks();
  std::byte has_root_marks{static_cast<unsigned char>(!root_marks_.empty())};
  comm_->combine({&has_root_marks, 1}, Combination::or_of_bytes);
  if (has_root_marks == std::byte{}) return marks_;
  root_marks_.resize(domain().root_count());
  comm_->combine(std::as_writable_bytes(std::span(root_marks_)), Combination::max_of_int8);
  for (const Block& block : layout().blocks()) mark(block, root_marks_[domain().root_number(domain().node_of(block))]);
  root_marks_.clear();
  return marks_;
}

}  // namespace amr::detail
