#include "subcycle/increments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <set>

#include <amr/table.hpp>

namespace amr::detail {
namespace {

std::span<const std::byte> bytes_of(const Action& launch, const ArgumentPart& part) {
  const void* argument = launch.arguments[part.argument];
  if (part.bytes > 0) return {static_cast<const std::byte*>(argument) + part.first, part.bytes};
  const auto& table = *static_cast<const TableView*>(argument);
  return {static_cast<const std::byte*>(table.values),
          table.size * launch.kernel->arguments[part.argument].entry_bytes};
}

/// Of a table, whose type is not known here, NaN.
double number_in(const Action& launch, const ArgumentPart& part) {
  double wide = NAN;
  float narrow = 0;
  if (part.bytes == sizeof wide) std::memcpy(&wide, bytes_of(launch, part).data(), sizeof wide);
  if (part.bytes == sizeof narrow) std::memcpy(&narrow, bytes_of(launch, part).data(), sizeof narrow);
  return part.bytes == sizeof narrow ? narrow : wide;
}

/// Bits for the parts of a launch's arguments.
struct StepParts {
  std::uint64_t dependent = 0;  ///< on the time step
  std::uint64_t proportional = 0;
};

StepParts compare(const Action& launch, const Action& twin, double ratio) {
  StepParts parts;
  for (std::uint64_t bit = 1; const ArgumentPart& part : launch.kernel->argument_parts) {
    if (part.argument >= 0 && !std::ranges::equal(bytes_of(launch, part), bytes_of(twin, part))) {
      parts.dependent |= bit;
      if (std::abs((number_in(launch, part) / number_in(twin, part) / ratio) - 1) < 1e-6) parts.proportional |= bit;
    }
    bit <<= 1U;
  }
  return parts;
}

/// A flux, or a result that shrinks with the time step.
struct Candidate {
  std::vector<bool*> flags;  ///< that are set if it is an increment
  /// If not 0, it only depends on the time step, and counts as the flux of a state that is nodal along fewer axes.
  Axes nodal = 0;
};

/// What a field holds.
struct Stored {
  Candidate* itself = nullptr;      ///< if it shrinks with the time step
  Candidate* as_flux = nullptr;     ///< if it is nodal, depends on the time step in another way, and is no stage
  bool is_stage = false;            ///< whether it is a state, or one of the same centring with something added
  std::set<Candidate*> unscaled{};  ///< those that have reached it without a factor of the time step
};

class Search {
 public:
  explicit Search(std::span<FieldState* const> state) {
    for (FieldState* field : state) stored_[field].is_stage = true;
  }

  void swap(FieldState* a, FieldState* b) { std::swap(stored_[a], stored_[b]); }

  /// `coupled` may be null.
  void pass(const Action& launch, StepParts step_parts, CoupledLaunch* coupled) {
    for (std::uint64_t bit = 1; const ArgumentPart& part : launch.kernel->argument_parts) {
      if (part.argument < 0) {
        const bool shrinks = stored_[launch.fields[~part.argument]].itself != nullptr;
        step_parts.dependent = shrinks ? step_parts.dependent | bit : step_parts.dependent & ~bit;
        step_parts.proportional |= shrinks ? bit : 0;
      }
      bit <<= 1U;
    }
    std::vector<Stored> sources;
    sources.reserve(launch.kernel->fields.size() + launch.kernel->fluxes.size());
    for (FieldState* field : launch.fields) sources.push_back(stored_[field]);
    sources.resize(launch.kernel->fields.size());
    for (std::size_t number = 0; coupled != nullptr && number < coupled->fluxes.size(); ++number) {
      const FluxUse& flux = launch.kernel->fluxes[number];
      Stored& result = sources.emplace_back();
      const auto shrinks = [&](int field) { return sources[field].itself != nullptr; };
      if ((flux.uses & step_parts.dependent) == 0 && std::ranges::none_of(flux.fields, shrinks)) continue;
      result.unscaled = {&candidates_.emplace_back(Candidate{{&coupled->fluxes[number].is_increment}})};
    }
    for (Reading& reading : coupled != nullptr ? std::span(coupled->readings) : std::span<Reading>())
      for (Candidate* candidate : {stored_[reading.field].itself, stored_[reading.field].as_flux})
        if (candidate != nullptr && reading.state == nullptr) candidate->flags.push_back(&reading.is_increment);
    for (int number = 0; number < std::ssize(launch.fields); ++number)
      if (writes(launch.kernel->fields[number])) write(launch, number, step_parts, sources);
  }

  void mark_those_in(FieldState* state) {
    const Stored& last = stored_[state];
    const Axes own = state->scheme().nodal;
    for (const Candidate* candidate : last.unscaled)
      if (candidate->nodal == 0 ? candidate != last.itself
                                : own != candidate->nodal && is_subset(own, candidate->nodal))
        for (bool* flag : candidate->flags) *flag = true;
  }

 private:
  void write(const Action& launch, int field, const StepParts& step_parts, std::span<const Stored> sources) {
    const FieldUse& use = launch.kernel->fields[field];
    const Axes nodal = launch.fields[field]->scheme().nodal;
    Stored result;
    bool has_paths = false;
    bool shrinks = true;
    for (const auto& [from, to, through] : launch.kernel->paths) {
      if (to != field) continue;
      has_paths = true;
      shrinks &= sources[from].itself != nullptr;
      if ((through & step_parts.dependent) != 0) continue;
      result.unscaled.insert(sources[from].unscaled.begin(), sources[from].unscaled.end());
      result.is_stage |= sources[from].is_stage && launch.fields[from]->scheme().nodal == nodal;
    }
    Stored& stored = stored_[launch.fields[field]];
    if (launch.region != nullptr) result.unscaled.insert(stored.unscaled.begin(), stored.unscaled.end());
    if ((has_paths && shrinks) || (use.factors & step_parts.proportional) != 0)
      result.unscaled.insert(result.itself = &candidates_.emplace_back());
    else if (nodal != 0 && !result.is_stage && (use.uses & step_parts.dependent) != 0)
      result.unscaled.insert(result.as_flux = &candidates_.emplace_back(Candidate{{}, nodal}));
    stored = std::move(result);
  }

  std::deque<Candidate> candidates_;
  std::map<FieldState*, Stored> stored_;
};

}  // namespace

void find_increments(Outline& outline, const Recording& recording, const Recording& other, double ratio,
                     std::span<FieldState* const> state) {
  Search search(state);
  auto coupled = outline.launches.begin();
  std::span<const Action> twins = other.actions();
  for (const Action& action : recording.actions()) {
    if (action.kind == Action::Kind::swap) search.swap(action.fields[0], action.fields[1]);
    if (action.kind != Action::Kind::launch) continue;
    const auto twin = std::ranges::find_if(
        twins, [&](const Action& each) { return each.kernel == action.kernel && each.fields == action.fields; });
    // Of a launch that the other level lacks, any argument may be the time step.
    search.pass(action, twin != twins.end() ? compare(action, *twin, ratio) : StepParts{~std::uint64_t{0}},
                is_coupled(action) ? &*coupled++ : nullptr);
    if (twin != twins.end()) twins = twins.subspan(twin - twins.begin() + 1);
  }
  for (FieldState* field : state) search.mark_those_in(field);
}

}  // namespace amr::detail
