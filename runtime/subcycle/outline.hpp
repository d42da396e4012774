// What a step needs from the neighbouring levels, as its recording shows.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "launch/recording.hpp"

namespace amr::detail {

/// The marked stages of a field that the step advances. Times are shares of the step.
struct History {
  int first_mark = -1;  ///< the first that lies after the start
  double first_time = 1;
  double start_time = 0;  ///< it is negative for the half of a leapfrog scheme that lags
  bool ends_at_first_mark = false;
};

/// What a launch finds in a field.
struct Reading {
  FieldState* field;
  /// Unless null, it holds this field as it was at the start or at a mark, and so can be interpolated in time.
  FieldState* state = nullptr;
  History history{};
  int mark = -1;  ///< counted through the step
  double time = 0;
  bool takes_mean = false;    ///< whether a coarser level reads its mean over the substeps
  bool is_amended = false;    ///< whether it is the state, but changed in place by kernels that read only their point
  bool is_increment = false;  ///< whether it grows with the length of the step
  bool needs_sync = false;    ///< of its shared nodes, before the launch
};

/// A launch that may read or write across a tier's border.
struct CoupledLaunch {
  struct Flux {
    bool is_increment = false;
  };

  const Action* action;
  std::vector<Reading> readings;
  std::vector<Flux> fluxes;
  bool is_changed_by_repeat;  ///< whether its inputs are
};

/// Stations, and the field that holds what they record.
struct StationRow {
  const Action* action;
  FieldState* field;
};

struct Outline {
  /// `state` is what the user has listed. It points into the recording.
  Outline(const Recording& recording, std::span<FieldState* const> state);

  std::vector<CoupledLaunch> launches;
  /// How far from a finer level the means of that level can change a result. It is 0 if the step needs none.
  int rim_cells = 0;
  /// Those whose values at the start are needed to repeat the step, but do not last.
  std::vector<FieldState*> overwritten;
  std::vector<StationRow> rows_before;
  std::vector<StationRow> rows_after;
  std::vector<const Action*> shape;  ///< the coupled launches and the marks
};

bool is_coupled(const Action& action);

}  // namespace amr::detail
