#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "field/field_state.hpp"

namespace amr::detail {

/// Adds the amounts in the boxes of all blocks to a field, as `spread` hands them on. A point takes its patches in the
/// order of their blocks along the curve. One for another rank is computed into a message by the same arithmetic, so
/// the bits do not depend on the ranks.
class DepositPlan {
 public:
  /// It serves every field of that mesh and centring, until the layout changes. `slots` lists this rank's blocks along
  /// the curve. Collective.
  DepositPlan(const FieldState& like, const BlockBoxes& boxes, std::span<const int> slots);

  /// `is_filled` lies on the device, and is as in `PatchBatch`. Collective.
  void add(const Values& boxes, const std::uint8_t* is_filled, FieldState& field) const;

 private:
  struct Patches {
    Mirrored<Patch> patches;
    Mirrored<PatchTask> tasks;
    std::int64_t points = 0;
  };

  Patches own_;
  Patches sent_;
  Mirrored<int> rows_;
  Mirrored<PatchTap> taps_;
  /// By rank, the points of one component. Messages lie in the order of the ranks.
  std::map<int, std::int64_t> sent_sizes_;
  std::int64_t inbox_size_ = 0;
};

}  // namespace amr::detail
