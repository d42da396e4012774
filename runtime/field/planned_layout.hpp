#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "device/device.hpp"
#include "field/sample_store.hpp"
#include "field/values.hpp"
#include "halo/exchange.hpp"
#include "halo/plans.hpp"
#include "mesh/fine_faces.hpp"
#include "mesh/layout.hpp"

namespace amr::detail {

/// A layout with the plans made for it. A regrid replaces it as a whole.
class PlannedLayout {
 public:
  PlannedLayout(Backend& backend, Comm& comm, Assignment assignment, const Layout* earlier);

  /// Takes what it can use of the plans of the layout that it was made from, which are then spent.
  void inherit(PlannedLayout& earlier) noexcept;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  Exchange& exchange() { return exchange_; }
  /// Launches, swaps and sources act on this tier alone.
  [[nodiscard]] const Tier& tier() const { return tier_; }
  void confine(const Tier& tier) { tier_ = tier; }
  const Tiers& tiers(int rim_cells) { return tiers_.try_emplace(rim_cells, layout_, rim_cells).first->second; }
  SampleStore& samples() { return samples_; }

  Plans& plans(const Scheme& scheme) { return plans(scheme, tier_); }
  Plans& plans(const Scheme& scheme, const Tier& tier);
  /// `set` must live until it is forgotten.
  const Selection& selection(const BlockSet* set, const Tier& tier = {});
  /// Those of the set on which a launch runs.
  const Selection& launched(const BlockSet* set) { return selection(set, tier_); }
  /// `surface` is null, or has plans for this layout's upper sides too.
  void forget(const BlockSet& set, PlannedLayout* surface);
  /// Where each block starts in a field of that selection, by slot, on the device.
  const std::int64_t* offsets(const Selection& blocks);
  void forget_sharp_cells_except(const std::set<const SharpCells*>& used);
  /// Memory for what the upper sides of one launch read. It holds until the next call.
  std::byte* gather_space(std::size_t bytes);
  const FineFaces& fine_faces(int axis);
  /// Memory for flux `number` of one launch, on the fine faces.
  const Values& flux_space(std::size_t number, Element element, std::int64_t size);

 private:
  Backend* backend_;
  Layout layout_;
  Exchange exchange_;
  std::map<int, Tiers> tiers_;
  Tier tier_;
  SampleStore samples_;
  std::map<std::pair<const BlockSet*, Tier>, Selection> selections_;
  std::map<Tier, std::map<Scheme, Plans>> plans_;
  Mirrored<std::int64_t> offsets_;
  Buffer gather_space_;
  std::size_t gather_bytes_ = 0;
  std::map<int, FineFaces> fine_faces_;
  std::map<std::pair<std::size_t, int>, Values> flux_spaces_;  ///< by number and size of a scalar
};

}  // namespace amr::detail
