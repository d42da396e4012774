// Moves a mesh and its fields to other blocks. All that is new is built beside the old, or in its gaps, and only then
// takes its place.
#include <algorithm>
#include <deque>
#include <new>
#include <utility>

#include "device/profile.hpp"
#include "fail.hpp"
#include "field/field_state.hpp"

namespace amr::detail {
namespace {

constexpr std::int64_t most_blocks_on_rank = 1 << 30;

/// The copies of fields from their present layout to the next.
class Move {
 public:
  Move(Backend& backend, PlannedLayout& next) : backend_(&backend), next_(&next) {}

  MeshState::Replacement add(const FieldState& field) {
    const Plans& plans = next_->plans(field.scheme());
    // Upper sides and the blocks of a region lie packed, so they cannot stay.
    const bool stays = next_->layout().keeps_places() && field.scheme().nodal == 0 && !field.region();
    MeshState::Replacement moved;
    if (!stays) moved.values = Values(*backend_, field.element(), plans.storage().size());
    const auto [copy, is_new] = copies_.try_emplace(field.scheme());
    if (is_new) copy->second = plans.fill_from(field.plans(), stays);
    runs_.push_back(field.batch(copy->second, field.values().array(),
                                moved.values ? moved.values->array() : field.values().array()));
    if (plans.boundaries() == nullptr) return moved;
    moved.boundary_values = Values(*backend_, field.element(), plans.boundaries()->size);
    runs_.push_back(field.batch(boundary_copies_.emplace_back(plans.fill_boundaries_from(field.plans())), {},
                                moved.boundary_values.array()));
    return moved;
  }
  [[nodiscard]] std::span<const PlanRun> runs() const { return runs_; }

 private:
  Backend* backend_;
  PlannedLayout* next_;
  std::map<Scheme, Plan> copies_;
  std::deque<Plan> boundary_copies_;
  std::vector<PlanRun> runs_;
};

}  // namespace

bool MeshState::regrid(const RegridOptions& options) {
  if (whole_ != this) return whole_->regrid(options);
  if (options.buffer < 0) fail("regrid: the buffer is ", options.buffer, ", but must not be negative");
  check_reads();
  Signature signature(options.buffer, options.coarsen);
  for (const MeshState* part : parts()) {
    for (const FieldState* field : part->fields_) signature.add(field->number());
    for (const Follower* follower : part->followers_) signature.add(follower->number());
  }
  comm_->begin("regrid", signature.value());
  const Timed timed(*backend_, "(regrid)");
  const auto out_of_memory = [] { return "regrid: out of memory. The mesh and its fields are unchanged"; };
  const Changes changes = comm_->or_abort(
      explained(out_of_memory, [&] { return find_changes(layout(), gather_marks(), options, *comm_); }));
  if (changes.empty()) {
    std::ranges::fill(marks_, Mark::none);
    return false;
  }
  Forest forest = comm_->or_abort(explained(out_of_memory, [&] { return layout().forest().changed(changes); }));
  move_to("regrid", std::move(forest));
  return true;
}

void MeshState::balance(const Workload& workload) {
  workload_ = workload;
  if (balanced_for_ != workload) rebalance("subcycle");
}

void MeshState::rebalance(const char* who) {
  if (whole_ != this) return whole_->rebalance(who);
  if (comm_->is_alone()) return;
  std::array has_marks{std::ranges::any_of(gather_marks(), [](Mark mark) { return mark != Mark::none; })};
  comm_->combine(std::as_writable_bytes(std::span(has_marks)), Combination::or_of_bytes);
  if (has_marks[0]) return;
  if (Partition partition = partition_.rebalanced(layout().forest(), *comm_, workload_, burden());
      partition != partition_) {
    // One rank would not have moved, so no value may change.
    std::vector<std::pair<FieldState*, std::shared_ptr<const SharpCells>>> sharp;
    for (const MeshState* part : parts())
      for (FieldState* field : part->fields_) sharp.emplace_back(field, field->scheme().sharp);
    move_to(who, layout().forest().changed({}), {}, std::move(partition));
    for (const auto& [field, cells] : sharp) field->set_sharp_cells(cells);
  }
  balanced_for_ = workload_;
}

// A block that splits is taken to share its work evenly.
Burden MeshState::burden() {
  std::vector<const Follower*> followers;
  for (const MeshState* part : parts())
    followers.insert(followers.end(), part->followers_.begin(), part->followers_.end());
  if (followers.empty()) return {};
  return [this, followers](const Leaf& leaf) {
    const Node node = domain().node_of(leaf);
    std::int64_t work = 0;
    layout().forest().for_each_leaf_in(node.depth, {node.position, {1, 1, 1}}, [&](const Leaf& present) {
      const Block* own = layout().own_block(present.number);
      const int halvings = domain().cut_axes() * std::max(node.depth - domain().depth(present.level), 0);
      for (const Follower* follower : followers)
        work += own != nullptr ? follower->work_in(own->slot) >> std::min(halvings, 62) : 0;
    });
    return work;
  };
}

void MeshState::restore(Forest forest, const std::function<Mark(const Block&)>& mark_of, const Replace& replace) {
  move_to("load_checkpoint", std::move(forest), replace);
  root_marks_.clear();
  for (const Block& block : layout().blocks()) mark(block, mark_of(block));
}

void MeshState::move_to(const char* who, Forest forest, const Replace& replace, std::optional<Partition> given) {
  const std::int64_t blocks = forest.leaf_count();
  if (blocks / comm_->size() >= most_blocks_on_rank)
    fail(who, ": the mesh would have ", blocks,
         " blocks, but a rank may have 2^30. The mesh and its fields are unchanged");
  double bytes = 0;
  const auto out_of_memory = [&] {
    return text(who, ": out of memory: ",
                bytes > 0
                    ? text("the fields need ", memory_size(bytes), " on the new mesh",
                           comm_->is_alone() ? "" : text(" on rank ", comm_->rank()), ", besides what they hold now")
                    : text("the new mesh has ", blocks, " blocks"),
                ". The mesh and its fields are unchanged");
  };
  Partition partition = comm_->or_abort(explained(
      out_of_memory, [&] { return given ? *given : partition_.rebalanced(forest, *comm_, workload_, burden()); }));
  const std::vector<MeshState*> all = parts();
  for (const MeshState* part : all)
    comm_->or_abort(explained(out_of_memory, [&] { FieldState::sync_nodes(part->fields_); }));

  std::vector<std::unique_ptr<PlannedLayout>> next;
  std::deque<Move> moves;
  Replacements replacements;
  std::vector<Mark> marks;
  comm_->together(explained(out_of_memory, [&] {
    for (const MeshState* part : all) {
      const Layout* earlier = replace || part->fields_.empty() ? nullptr : &part->layout();
      PlannedLayout& planned = *next.emplace_back(
          // NOLINTNEXTLINE(bugprone-use-after-move): only the first part takes it
          lay_out(part == this ? std::move(forest) : next[0]->layout().forest().surface(), partition, earlier));
      bytes += part->bytes_of_fields(planned);
      // Refuse before any page is touched. Asking is slow, so small meshes go straight on.
      if (part == this && !planned.layout().keeps_places() && bytes > 0x1p28 &&
          bytes > static_cast<double>(backend_->available_bytes()))
        throw std::bad_alloc();
      if (replace) replacements.merge(replace(*part, planned));
      Move& move = moves.emplace_back(*backend_, planned);
      for (const FieldState* field : part->fields_)
        if (!replacements.contains(field)) replacements.emplace(field, move.add(*field));
    }
    marks.resize(next[0]->layout().blocks().size());
  }));
  std::vector<std::function<void()>> followed;
  for (std::size_t part = 0; part < all.size(); ++part)
    for (Follower* follower : all[part]->followers_) followed.push_back(follower->prepare_move(next[part]->layout()));
  for (const Move& move : moves) comm_->or_abort(explained(out_of_memory, [&] { exchange().run(move.runs()); }));

  partition_ = std::move(partition);
  balanced_for_ = workload_;
  marks_ = std::move(marks);
  for (std::size_t part = 0; part < all.size(); ++part) all[part]->adopt(std::move(next[part]), replacements);
  for (const auto& finish : followed) finish();
}

void MeshState::adopt(std::unique_ptr<PlannedLayout> next, Replacements& replacements) {
  next->inherit(*planned_);
  planned_ = std::move(next);
  ++layouts_made_;
  for (FieldState* field : fields_) {
    Replacement& replacement = replacements.at(field);
    if (!replacement.boundaries.empty()) field->replace_boundaries(replacement.boundaries);
    field->adopt(std::move(replacement.values), std::move(replacement.boundary_values));
  }
}

double MeshState::bytes_of_fields(PlannedLayout& planned) const {
  double bytes = 0;
  for (const FieldState* field : fields_)
    bytes += static_cast<double>(field->element().bytes()) *
             static_cast<double>(planned.selection(field->scheme().region).cells);
  return bytes;
}

}  // namespace amr::detail
