// The plans that the runtime needs, each made by the planner.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "halo/job_writer.hpp"
#include "halo/scheme.hpp"
#include "halo/storage.hpp"
#include "halo/walls.hpp"

namespace amr::detail {

/// Fills a strip wherever a footprint leaves a block for a wall, another level or another rank.
struct StripPlan {
  Plan plan;
  Mirrored<std::int64_t> table;  ///< as `HaloBinding` describes it
  std::int64_t size = 0;         ///< of all strips, for one component
  bool reads_far = false;        ///< as in `BlockTable`
  const BlockSet* launch = nullptr;
};

/// Gathers what a kernel reads of one field at one group of rims, as `RimBinding` describes it.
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

/// The plans for one layout and one scheme. Each is made when first needed, and keeps its address.
class Plans {
 public:
  Plans(Processor& processor, const Layout& layout, const Selection& selection, const Scheme& scheme);

  [[nodiscard]] const BlockStorage& storage() const { return storage_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  /// Null unless some of the scheme's vary.
  [[nodiscard]] const Walls* walls() const { return walls_ ? &*walls_ : nullptr; }

  // A selection or a group that these are given must live as long as this, or be forgotten first.
  /// With `leaves_boundaries`, the strips beyond the domain get room but no jobs.
  const StripPlan& strips(const Selection& launch, const Footprint& footprint, bool leaves_boundaries = false);
  const GatherPlan& gather(const RimGroup& group, const Footprint& footprint);
  /// Where the field stores each rim of one of the launch's groups, as `RimBinding` describes it.
  const int* rim_places(const Selection& launch, std::size_t group);
  void forget(const Selection& launch);

  /// In place: copies the samples of fine blocks over those of their coarser neighbours.
  const Plan& settle();
  /// The same for the values on walls that vary.
  const Plan& settle_walls();
  /// In place: sets the samples of those blocks that lie on Dirichlet walls.
  const Plan& pin(const Selection& blocks);

  /// Fills the whole field from another layout or from an array. `in_place` leaves out the blocks that the source
  /// has on this rank at the same level.
  [[nodiscard]] Plan fill_from(const Storage& source, const Walls* walls, bool in_place = false) const;
  [[nodiscard]] Plan fill_walls_from(const Walls& source) const;
  /// From the field, or from one of its walls that vary.
  [[nodiscard]] Plan extract(std::span<const Excerpt> excerpts, int wall = -1) const;
  /// Requires that no point comes twice.
  [[nodiscard]] Plan add(std::span<const Addition> additions) const;

 private:
  Plan finish(JobWriter& writer) const;

  Processor* processor_;
  Scheme scheme_;
  BlockStorage storage_;
  std::optional<Walls> walls_;
  std::map<std::tuple<const Selection*, Footprint, bool>, StripPlan> strips_;
  std::map<const RimGroup*, Mirrored<int>> rim_places_;
  std::map<std::pair<const RimGroup*, Footprint>, GatherPlan> gathers_;
  std::optional<Plan> settle_;
  std::optional<Plan> settle_walls_;
  std::map<const Selection*, Plan> pins_;
};

}  // namespace amr::detail
