#include "subcycle/outline.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "fail.hpp"

namespace amr::detail {
namespace {

using Kind = Action::Kind;

/// A ghost cell beside a coarser block depends on fine cells that lie this much further away, through the restricted
/// values in its prolongation's stencil.
constexpr int reach_of_prolongation = 5;

/// What a field holds at some point of the step. A swap passes it on.
struct Contents {
  FieldState* origin;  ///< the field whose memory it lies in at the start
  int writes = 0;
  bool is_computed = false;  ///< whether a launch has written it
  bool is_amended = false;   ///< whether only launches that read it, and nothing but their point, have
  bool is_replaced = false;  ///< whether nothing of what it held at the start is left
  bool needs_start = false;  ///< whether that has been read
  bool is_synced = false;
  FieldState* state = nullptr;  ///< if it is marked
  int mark = -1;
  double time = 0;
  int changed_cells = 0;  ///< how far from a finer level a repeat changes it
};

int reach_of(const FieldUse& use) {
  const Footprint all = extent(use.reads);
  return std::max(-std::ranges::min(all.lower), std::ranges::max(all.upper));
}

/// Follows the contents of the fields through a step.
class Trace {
 public:
  Contents& operator[](FieldState* field) { return contents_.try_emplace(field, Contents{field}).first->second; }
  [[nodiscard]] const std::map<FieldState*, Contents>& contents() const { return contents_; }

  void pass(const Action& action) {
    if (action.kind == Kind::launch) return pass_launch(action);
    Contents& first = (*this)[action.fields[0]];
    if (action.kind == Kind::mark) {
      first.state = action.fields[1];
      first.mark = marks_++;
      first.time = action.share;
    }
    if (action.kind == Kind::swap) std::swap(first, (*this)[action.fields[1]]);
    for (FieldState* field : action.fields)
      if (action.kind == Kind::add || (action.kind == Kind::boundary && field->scheme().nodal != 0) ||
          (action.kind == Kind::swap && field->dirichlet_axes() != 0))
        amend((*this)[field]);
  }

 private:
  static void amend(Contents& contents) {
    contents.needs_start |= !contents.is_replaced;
    ++contents.writes;
  }

  void pass_launch(const Action& launch) {
    has_coupled_ |= is_coupled(launch);
    for (std::size_t number = 0; FieldState * field : launch.fields) {
      if (!reads(launch.kernel->fields[number++])) continue;
      for (FieldState* each : field->with_tied()) (*this)[each].needs_start |= !(*this)[each].is_replaced;
    }
    for (std::size_t number = 0; FieldState * field : launch.fields) {
      const Access access = launch.kernel->fields[number++].access;
      if (access == Access::in) continue;
      Contents& contents = (*this)[field];
      contents.is_amended = access == Access::in_out && !has_coupled_ && (contents.is_amended || !contents.is_computed);
      ++contents.writes;
      contents.is_computed = true;
      // A kernel may leave some components of an amr::Out as they are.
      contents.is_replaced |= launch.region == nullptr && field->element().components == 1;
      contents.is_synced = false;
      contents.state = nullptr;
      contents.mark = -1;
    }
  }

  std::map<FieldState*, Contents> contents_;
  int marks_ = 0;
  bool has_coupled_ = false;
};

/// What is known only once the whole step has been seen.
class Ending {
 public:
  Ending(std::span<const Action> actions, std::span<FieldState* const> state) : changing_(state.begin(), state.end()) {
    for (const Action& action : actions) trace_.pass(action);
    for (const auto& [field, contents] : trace_.contents()) {
      if (contents.origin != field || contents.is_computed) changing_.insert(field);
      if (contents.state == field) histories_[field].start_time = contents.time - 1;
    }
    for (int mark = -1; const Action& action : actions) {
      if (action.kind != Kind::mark) continue;
      ++mark;
      History& history = histories_[action.fields[1]];
      if (history.first_mark >= 0 || action.share <= history.start_time) continue;
      history.first_mark = mark;
      history.first_time = action.share;
      history.ends_at_first_mark = trace_[action.fields[1]].mark == mark;
    }
  }

  [[nodiscard]] Reading reading_of(FieldState* field, const Contents& contents) const {
    Reading reading{.field = field, .needs_sync = field->scheme().nodal != 0 && !contents.is_synced};
    const bool is_initial = (!contents.is_computed || contents.is_amended) && contents.state == nullptr;
    if (field->element().integer || (is_initial && !changing_.contains(contents.origin))) return reading;
    reading.state = is_initial ? contents.origin : contents.state;
    reading.mark = contents.mark;
    reading.is_amended = is_initial && contents.is_amended;
    const auto marked = histories_.find(reading.state);
    if (marked == histories_.end()) {
      // What flows through a face is conserved only by its mean, even if it was known at the start.
      reading.takes_mean = is_initial ? std::has_single_bit(field->scheme().nodal) : !histories_.contains(field);
      return reading;
    }
    reading.history = marked->second;
    if (reading.history.first_mark < 0) reading.history.first_time = reading.history.start_time + 1;
    reading.time = is_initial ? reading.history.start_time : contents.time;
    return reading;
  }

  /// Null if they do not last to the end.
  [[nodiscard]] FieldState* holder_of(const Contents& contents) const {
    for (const auto& [field, last] : trace_.contents())
      if (last.origin == contents.origin) return last.writes == contents.writes ? field : nullptr;
    return contents.origin;
  }

 private:
  Trace trace_;
  std::set<FieldState*> changing_;
  std::map<FieldState*, History> histories_;
};

/// Returns how far from a finer level a repeat changes the results.
int describe(const Action& launch, const Ending& ending, Trace& trace, CoupledLaunch& described) {
  const KernelInfo& kernel = *launch.kernel;
  const int least_reach = written_centrings(kernel, launch.fields) != 0 ? 1 : 0;
  int changed_cells = kernel.fluxes.empty() ? 0 : 1;
  for (std::size_t number = 0; number < launch.fields.size(); ++number) {
    if (!reads(launch.kernel->fields[number])) continue;
    const int own_reach = reach_of(kernel.fields[number]);
    const int reach = std::max(own_reach, least_reach);
    for (FieldState* field : launch.fields[number]->with_tied()) {
      Contents& contents = trace[field];
      const Reading reading = ending.reading_of(field, contents);
      const unsigned nodal = field->scheme().nodal;
      if (field->element().integer && contents.is_computed && std::has_single_bit(nodal) && own_reach > 0)
        fail(kernel.name, ": amr::subcycle cannot conserve what flows through the faces of ", field->label(),
             ", because the mean of integers is no integer");
      if (std::ranges::count(described.readings, field, &Reading::field) == 0) described.readings.push_back(reading);
      contents.is_synced = true;
      const int changed = std::max(contents.changed_cells, reading.takes_mean && nodal != 0 ? 1 : 0);
      const int spread = changed > 0 ? changed + (reach > 0 ? reach + reach_of_prolongation : 0) : 0;
      const int from_finer = reading.takes_mean ? own_reach : 0;
      described.is_changed_by_repeat |= spread > 0 || from_finer > 0;
      changed_cells = std::max({changed_cells, spread, from_finer});
    }
  }
  return changed_cells;
}

}  // namespace

bool is_coupled(const Action& action) {
  if (action.kind != Kind::launch) return false;
  const auto has_halo = [](const FieldUse& use) { return reach_of(use) > 0; };
  return !action.kernel->fluxes.empty() || has_nodal_field(action.fields) ||
         std::ranges::any_of(action.kernel->fields, has_halo);
}

Outline::Outline(const Recording& recording, std::span<FieldState* const> state) {
  const Ending ending(recording.actions(), state);
  Trace trace;

  for (const Action& action : recording.actions()) {
    if (action.kind == Kind::record) {
      const Contents& contents = trace[action.fields[0]];
      if (contents.writes == 0 && rows_after.empty())
        rows_before.push_back({&action, contents.origin});
      else if (FieldState* holder = ending.holder_of(contents))
        rows_after.push_back({&action, holder});
      else
        fail("stations: inside amr::subcycle they record ", action.fields[0]->label(),
             " only as it is at the start of the step or at its end, since the levels meet at no other time");
    }
    if (action.kind == Kind::launch) {
      CoupledLaunch described{&action, {}, std::vector<CoupledLaunch::Flux>(action.kernel->fluxes.size()), false};
      const int changed_cells = describe(action, ending, trace, described);
      for (std::size_t number = 0; FieldState * field : action.fields)
        if (writes(action.kernel->fields[number++]))
          trace[field].changed_cells = std::max(trace[field].changed_cells, changed_cells);
      // The faces and nodes just beyond the changed cells belong to the rim too.
      if (changed_cells > 0) rim_cells = std::max(rim_cells, changed_cells + 1);
      if (is_coupled(action)) launches.push_back(std::move(described));
    }
    if (action.kind == Kind::mark || is_coupled(action)) shape.push_back(&action);
    trace.pass(action);
  }

  for (const auto& [field, contents] : trace.contents())
    if (contents.needs_start && contents.writes > 0) overwritten.push_back(contents.origin);
  std::ranges::sort(overwritten, {}, &FieldState::number);
}

}  // namespace amr::detail
