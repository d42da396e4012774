#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "particles/deposits.hpp"
#include "particles/routes.hpp"
#include "particles/store.hpp"

namespace amr::detail {

/// What an amr::Particles holds.
///
/// The order of the particles within a block decides the bits of sums and deposits, so it must not depend on the
/// ranks. All that arrive in a block are therefore appended in one order: that of the blocks they come from along the
/// curve, and then the order that they had there. Each rank has a stretch of the curve, so it only has to put what it
/// receives in the order of the ranks.
class ParticlesState final : public Follower {
 public:
  ParticlesState(std::shared_ptr<MeshState> mesh, std::string name, const ParticleType& type, int cost);
  ParticlesState(const ParticlesState&) = delete;
  ParticlesState& operator=(const ParticlesState&) = delete;
  ParticlesState(ParticlesState&&) = delete;
  ParticlesState& operator=(ParticlesState&&) = delete;
  ~ParticlesState() override { mesh_->detach(*this); }

  [[nodiscard]] MeshState& mesh() const { return *mesh_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// For the head of a message.
  [[nodiscard]] std::string label() const { return "particles '" + name_ + "'"; }
  [[nodiscard]] const RecordFormat& format() const { return format_; }
  [[nodiscard]] const Routes& routes() const { return routes_; }
  [[nodiscard]] const ParticleStore& store() const { return store_; }
  /// Collective.
  [[nodiscard]] std::int64_t total() const;
  /// This rank's records, along the curve.
  [[nodiscard]] std::vector<std::byte> own_records() const { return store_.fetch_blocks(routes_.slots()); }

  void set_rule(int boundary, const ParticleRule& rule) { rules_[boundary] = rule; }
  /// Takes structs without ids, and returns the first id. Collective, and adds nothing if it throws.
  std::int64_t add(std::span<const std::byte> values);
  /// Sends those that a launch has moved out of their blocks to their new ones, and drops those that it has removed.
  /// One that no block can take stays where it was, and the result then says why. Collective.
  [[nodiscard]] std::optional<std::string> settle(std::span<const ParticleStore::Place> leavers);
  /// Ends a launch that may have moved them. Now and then it sorts them, and balances the ranks. Collective.
  void count_move();

  /// What a checkpoint holds besides the records.
  struct Counters {
    std::int64_t next_id = 0;
    std::int64_t moves = 0;
  };
  [[nodiscard]] const Counters& counters() const { return counters_; }
  /// Describes a particle that lies outside the domain, if there is one.
  [[nodiscard]] std::optional<std::string> find_stray(std::span<const std::byte> records) const;
  /// Takes records without any such, from all ranks in their order, in place of its own. Collective.
  void replace(std::span<const std::byte> records, const Counters& counters);

  /// These are kept from launch to launch. The second is collective.
  const Values& box_memory(std::size_t number, Element element, std::int64_t size);
  const DepositPlan& deposit_plan(const FieldState& field, const BlockBoxes& boxes);

  [[nodiscard]] std::int64_t number() const override { return number_; }
  [[nodiscard]] std::int64_t work_in(int slot) const override { return cost_ * store_.segments()[slot].count; }
  std::function<void()> prepare_move(const Layout& next) override;

 private:
  /// Records from one rank, with a slot for each, or -1 for those that go elsewhere.
  struct Arrivals {
    std::span<const std::byte> records;
    std::vector<int> slots{};
    std::vector<std::byte> parcel{};  ///< holds the records of another rank
  };

  /// Collective. The result is in the order of the ranks, and refers to `records`.
  [[nodiscard]] std::vector<Arrivals> send(const Routes& routes, std::span<const std::byte> records,
                                           std::span<const Destination> destinations) const;
  /// Has threads call `find(number)` for each of the records in so many bytes.
  template <class Find>
  [[nodiscard]] std::vector<Destination> destinations_of(std::size_t bytes, Find find) const;
  /// Makes room on all ranks, or throws on all. `growth` is by slot, and does not count the arrivals yet.
  void make_room(ParticleStore& store, std::span<const Arrivals> arrivals, std::vector<std::int64_t>& growth) const;
  void sort(std::span<const int> slots);
  [[nodiscard]] std::string describe_stray(const std::byte* record, const ParticleRules& rules) const;

  std::shared_ptr<MeshState> mesh_;
  std::string name_;
  std::int64_t number_;
  RecordFormat format_;
  int cost_;
  ParticleRules rules_{};
  Routes routes_;
  ParticleStore store_;
  Counters counters_;
  std::vector<std::byte> leavers_;                                   ///< kept for its memory
  std::map<std::pair<std::size_t, int>, Values> box_memory_;         ///< by number and size of a scalar
  std::map<std::tuple<int, Axes, int>, DepositPlan> deposit_plans_;  ///< by dimensions, centring and margin
};

}  // namespace amr::detail
