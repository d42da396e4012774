// What the launches of a group read and write.
#pragma once

#include <span>
#include <vector>

#include "launch/lags.hpp"

namespace amr::detail {

/// Binds each launch to the data that its fields will hold by then, and to halo buffers of the group's own.
class GroupBindings {
 public:
  struct Bound {
    std::vector<FieldBinding> fields{};
    std::vector<HaloBinding> halos{};
    std::vector<HaloBinding> fluxes{};
    std::vector<PlanBoundaryHalo> boundary_halos{};
  };

  GroupBindings(const CallGroup& group, MeshState& mesh);

  [[nodiscard]] std::span<const LaggedLaunch> launches() const { return launches_; }

 private:
  std::vector<Bound> bound_;
  std::vector<LaggedLaunch> launches_;  ///< they point into `bound_`
};

}  // namespace amr::detail
