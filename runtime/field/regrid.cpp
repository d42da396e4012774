// Moves a mesh and its fields to other levels. All that is new is built beside the old, or in its gaps, and only then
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
    if (is_new) copy->second = plans.fill_from(field.plans().storage(), field.plans().boundaries(), stays);
    runs_.push_back(field.batch(copy->second, field.values().array(),
                                moved.values ? moved.values->array() : field.values().array()));
    if (plans.boundaries() == nullptr) return moved;
    moved.boundary_values = Values(*backend_, field.element(), plans.boundaries()->size);
    runs_.push_back(field.batch(boundary_copies_.emplace_back(plans.fill_boundaries_from(*field.plans().boundaries())),
                                {}, moved.boundary_values.array()));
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
  if (options.buffer < 0) fail("regrid: the buffer is ", options.buffer, ", but must not be negative");
  check_reads();
  Signature signature(options.buffer, options.coarsen);
  for (const FieldState* field : fields_) signature.add(field->number());
  comm_->begin("regrid", signature.value());
  const Timed timed(*backend_, "(regrid)");
  const std::vector<std::int8_t> levels =
      comm_->or_abort(explained([] { return "regrid: out of memory. The mesh and its fields are unchanged"; },
                                [&] { return new_levels(domain(), layout().levels(), gather_marks(), options); }));
  const bool changed = levels != layout().levels();
  if (changed)
    move_to("regrid", levels, fields_.empty() ? nullptr : &layout(), [](PlannedLayout&) { return Replacements(); });
  std::ranges::fill(marks_, Mark::none);
  return changed;
}

void MeshState::restore(const std::vector<std::int8_t>& levels, std::vector<Mark> marks,
                        const std::function<Replacements(PlannedLayout&)>& replace) {
  move_to("load_checkpoint", levels, nullptr, replace);
  marks_ = std::move(marks);
}

void MeshState::move_to(const char* who, const std::vector<std::int8_t>& levels, const Layout* earlier,
                        const std::function<Replacements(PlannedLayout&)>& replace) {
  const auto out_of_memory = [&] {
    return text(who, ": out of memory: the fields need ", memory_size(bytes_of_fields(levels)), " on the new mesh",
                comm_->is_alone() ? "" : " on each rank",
                ", besides what they hold now. The mesh and its fields are unchanged");
  };
  comm_->or_abort(explained(out_of_memory, [&] { FieldState::sync_nodes(fields_); }));

  std::unique_ptr<PlannedLayout> next;
  std::optional<Move> move;
  Replacements replacements;
  comm_->together(explained(out_of_memory, [&] {
    next = lay_out(domain(), levels, earlier);
    // Refuse before any page is touched. Asking is slow, so small meshes go straight on.
    const double bytes = next->layout().keeps_places() ? 0 : bytes_of_fields(levels);
    if (bytes > 0x1p28 && bytes > static_cast<double>(backend_->available_bytes())) throw std::bad_alloc();
    replacements = replace(*next);
    move.emplace(*backend_, *next);
    for (const FieldState* field : fields_)
      if (!replacements.contains(field)) replacements.emplace(field, move->add(*field));
  }));
  comm_->or_abort(explained(out_of_memory, [&] { exchange().run(move->runs()); }));

  planned_ = std::move(next);
  ++layouts_made_;
  for (FieldState* field : fields_) {
    Replacement& replacement = replacements.at(field);
    if (!replacement.boundaries.empty()) field->replace_boundaries(replacement.boundaries);
    field->adopt(std::move(replacement.values), std::move(replacement.boundary_values));
  }
}

/// On an average rank.
double MeshState::bytes_of_fields(const std::vector<std::int8_t>& levels) const {
  std::map<const BlockSet*, double> bytes_per_cell;
  for (const FieldState* field : fields_)
    bytes_per_cell[field->scheme().region] += static_cast<double>(field->element().bytes());
  double bytes = 0;
  for (const auto& [region, each] : bytes_per_cell)
    for (std::size_t number = 0; number < levels.size(); ++number)
      if (region == nullptr || (*region)[number] != 0)
        bytes += each * static_cast<double>(volume(domain().region({}, levels[number]).size));
  return bytes / comm_->size();
}

}  // namespace amr::detail
