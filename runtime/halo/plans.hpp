// The plans that the runtime needs, each made by the planner.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "halo/block_table.hpp"
#include "halo/boxes.hpp"
#include "halo/scheme.hpp"
#include "halo/storage.hpp"
#include "halo/varying_boundaries.hpp"

namespace amr::detail {

/// Gathers what a kernel reads of one field at one group of upper sides, as `UpperSideBinding` describes it.
struct GatherPlan {
  Plan plan;
  std::int64_t size = 0;
};

/// Values to be taken out of a field, and their place in the target.
struct Excerpt {
  int level;
  Box box;
  View to;
};

/// What is added to one stored point: values of the source, each times a density.
struct Term {
  std::int64_t offset;
  double density;
};
struct Addition {
  Piece point;
  std::vector<Term> terms;
};

/// The plans for one layout, one scheme and one tier. Each is made when first needed, and keeps its address.
class Plans {
 public:
  Plans(Backend& backend, const Layout& layout, const Selection& selection, const Scheme& scheme,
        const Tier& tier = {});
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;
  Plans(Plans&&) = delete;
  Plans& operator=(Plans&&) = delete;
  ~Plans() = default;

  /// Takes the halos' plans of the layout before, so that only those near a change are planned again.
  void inherit(Plans& earlier) noexcept;

  [[nodiscard]] const BlockStorage& storage() const { return storage_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  /// Null unless some of the scheme's vary.
  [[nodiscard]] const VaryingBoundaries* boundaries() const { return boundaries_ ? &*boundaries_ : nullptr; }

  // A selection or a group that these are given must live as long as this, or be forgotten first.
  /// With `leaves_boundaries`, the halo buffers beyond the domain get room but no jobs.
  const HaloBufferPlan& halo_buffers(const Selection& launch, const Footprint& footprint,
                                     bool leaves_boundaries = false);
  /// A field on the surface takes the groups of its layered mesh too.
  const GatherPlan& gather(const UpperSideGroup& group, const Footprint& footprint);
  /// Where the field stores each upper side of one of the launch's groups, as `UpperSideBinding` describes it.
  const std::int64_t* upper_side_starts(const Selection& launch, std::size_t group);
  /// The same for a field on the surface, whose cells stand for the tops of a layered mesh's blocks.
  const std::int64_t* starts_under(const UpperSideGroup& tops);
  void forget(const Selection& launch);

  /// The boxes in which particles sample or deposit, and the plan that fills such boxes from the field.
  const BlockBoxes& boxes(int margin);
  const Plan& fill(const BlockBoxes& boxes);

  /// In place: copies the nodal values of fine blocks over those of their coarser neighbours.
  const Plan& sync_nodes();
  /// The same for the values on boundaries that vary.
  const Plan& sync_boundary_nodes();
  /// In place: sets the nodal values of those blocks that lie on Dirichlet boundaries.
  const Plan& apply_dirichlet(const Selection& blocks);

  /// What a plan of one tier reads of another, with the plan that fetches it. Requires the plans of the whole mesh.
  const Traffic::Sampled& samples_for(const Plan& plan, int tier) const;
  /// The first two pack the tier's points into the target and unpack them. The last is for another field.
  enum class Copy : std::uint8_t { save, restore, exchange };
  const Plan& copy(Copy kind);
  std::int64_t points_in_tier();

  /// Fills the whole field from the earlier layout. `in_place` leaves out the blocks that have stayed.
  [[nodiscard]] Plan fill_from(const Plans& earlier, bool in_place) const;
  /// The same from an array, which must outlive the plan. It knows nothing of tied fields.
  [[nodiscard]] Plan fill_from(const ArrayStorage& array) const;
  [[nodiscard]] Plan fill_boundaries_from(const Plans& source) const;
  /// From the field, or from one of its boundaries that vary.
  [[nodiscard]] Plan extract(std::span<const Excerpt> excerpts, int boundary = -1) const;
  /// Requires that no point comes twice.
  [[nodiscard]] Plan add(std::span<const Addition> additions) const;

 private:
  /// Has threads call `write(planner, region)` for each region of the field, or of all its boundaries that vary.
  template <class Write>
  Plan plan_regions(const Supply& supply, bool of_boundaries, Write write) const;

  Backend* backend_;
  Scheme scheme_;
  BlockStorage storage_;
  std::optional<VaryingBoundaries> boundaries_;
  std::list<Plans> tied_;
  Supply supply_;
  std::map<HaloRequest, HaloBufferPlan> halo_buffers_;
  std::map<HaloRequest, HaloBufferPlan> inherited_;  ///< with a null launch
  std::map<const UpperSideGroup*, Mirrored<std::int64_t>> starts_;
  std::map<std::pair<const UpperSideGroup*, Footprint>, GatherPlan> gathers_;
  std::map<int, BlockBoxes> boxes_;
  std::map<const BlockBoxes*, Plan> box_fills_;
  std::optional<Plan> node_sync_;
  std::optional<Plan> boundary_node_sync_;
  std::map<const Selection*, Plan> dirichlet_plans_;
  std::map<Copy, Plan> copies_;
  std::vector<Stretch> stretches_;  ///< of the tier's points, in pieces that fit the cache
  std::int64_t points_in_tier_ = -1;
};

}  // namespace amr::detail
