// What one level's stages would hold at the times of another's.
#pragma once

#include <array>

#include "subcycle/outline.hpp"

namespace amr::detail {

/// The rows of a reading's samples.
struct Row {
  enum Number : std::uint8_t {
    read,   ///< by the launch
    own,    ///< what the same launch found on the other level
    end,    ///< the state at the end of that level's step
    start,  ///< and at its start
    stage,  ///< its first marked stage
  };
};

/// For a step that starts after the share `lag` of the other level's, and is `ratio` times as long. Requires a reading
/// with a state, or an increment.
///
/// Let the other level's step lead from y0 to y1, let d be its length times the rate at y0, which the first stage
/// shows, and let q = y1 - y0 - d. A stage of the time c is y0 + c d + e, where e is of second order in the step. So
///
///     y0 + (lag + ratio c) d + (lag + 2 ratio c) lag q + ratio² e
///
/// is the same stage of the step that is asked for, up to an error of third order. Without marks, d is y1 - y0.
std::array<double, SampleRows::most> weights_in_time(const Reading& reading, double lag, double ratio);

}  // namespace amr::detail
