#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <amr/mesh.hpp>

#include "field/planned_layout.hpp"
#include "mesh/changes.hpp"
#include "mesh/partition.hpp"

namespace amr::detail {

class FieldState;
class StationsState;

/// Something besides a field that lies in the blocks, and moves with them.
class Follower {
 public:
  Follower() = default;
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;
  Follower(Follower&&) = delete;
  Follower& operator=(Follower&&) = delete;
  virtual ~Follower() = default;

  /// As for a field.
  [[nodiscard]] virtual std::int64_t number() const = 0;
  /// Counted in cells.
  [[nodiscard]] virtual std::int64_t work_in(int slot) const = 0;
  /// Builds its state on the next layout beside the present one. The result puts that in place, and cannot fail.
  /// Collective.
  virtual std::function<void()> prepare_move(const Layout& next) = 0;
};

/// What an amr::Mesh shares with its fields. A layered mesh holds the state of its surface, whose blocks have the same
/// slots. Marks, regrids, numbers and stations are kept by the layered one for both.
class MeshState {
 public:
  MeshState(Backend& backend, std::shared_ptr<Comm> comm, Forest forest, std::optional<Partition> partition = {});
  MeshState(const MeshState&) = delete;
  MeshState& operator=(const MeshState&) = delete;
  MeshState(MeshState&&) = delete;
  MeshState& operator=(MeshState&&) = delete;
  ~MeshState() = default;

  /// Null unless it has layers.
  [[nodiscard]] MeshState* surface() const { return surface_.get(); }
  /// The layered mesh of a surface, and otherwise itself.
  [[nodiscard]] MeshState& whole() const { return *whole_; }

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] Comm& comm() const { return *comm_; }
  [[nodiscard]] const std::shared_ptr<Comm>& shared_comm() const { return comm_; }
  [[nodiscard]] Exchange& exchange() const { return planned_->exchange(); }
  void run(const PlanRun& one) const { exchange().run({&one, 1}); }
  [[nodiscard]] PlannedLayout& planned() const { return *planned_; }
  [[nodiscard]] const Layout& layout() const { return planned_->layout(); }
  /// It grows whenever the layout is replaced.
  [[nodiscard]] std::int64_t layouts_made() const { return layouts_made_; }
  [[nodiscard]] const Domain& domain() const { return layout().domain(); }

  /// These fail with `who` at the head of the message.
  void check_level(const std::string& who, int level) const;
  void check_axis(const std::string& who, int axis) const;
  [[nodiscard]] Node checked_root(const char* who, std::span<const int> block) const;

  /// For a field, a region or the like, by which ranks can tell that they mean the same.
  std::int64_t next_number() { return whole_->numbers_given_++; }
  void attach(FieldState& field) { fields_.push_back(&field); }
  void detach(FieldState& field) {
    std::erase(fields_, &field);
    note_ended_part();
  }
  void attach(Follower& follower) { followers_.push_back(&follower); }
  void detach(Follower& follower) { std::erase(followers_, &follower); }
  /// It counts the fields, regions, sources and stations that have been destroyed.
  [[nodiscard]] std::int64_t parts_ended() const { return whole_->parts_ended_; }
  void note_ended_part() { ++whole_->parts_ended_; }
  /// The mesh and its surface, as `PlannedLayout::tier` describes it.
  void confine(const Tier& tier) const;
  /// Drops all that was planned for a region, and nothing else, since ranks need not do so at the same time.
  void forget(const BlockSet& set);

  /// Drops the plans for sharp cells that no field has any more.
  void forget_unused_sharp_cells();

  /// To be called before a launch, so that its faults can be named.
  void watch(const KernelInfo& kernel);
  /// Throws if a kernel has read out of range, or with several ranks ends the job. A GPU is asked only by a call that
  /// `waits` for it anyway.
  void check_reads(bool waits = true);
  /// Throws on this rank alone, and always asks. `fields` are those of `kernel`, if it is the one that has just run.
  void throw_for_fault(const KernelInfo* kernel = nullptr, std::span<FieldState* const> fields = {});

  /// Those whose rows a checkpoint holds until they are taken.
  std::vector<StationsState*>& stations() { return whole_->stations_; }
  /// Rows from a checkpoint, by the name of stations that are not made yet.
  std::map<std::string, std::vector<std::byte>>& rows_for_stations() { return whole_->rows_for_stations_; }

  void mark(const Block& own, Mark mark) { whole_->marks_[own.slot] = std::max(whole_->marks_[own.slot], mark); }
  /// Marks all its leaves. It counts if any rank does so.
  void mark_root(const Node& root, Mark mark);
  /// The strongest that each block of this rank has got on any rank, by slot. Collective.
  const std::vector<Mark>& gather_marks();
  /// Changes nothing if it throws.
  bool regrid(const RegridOptions& options);

  /// Shares the blocks among the ranks by this workload from now on. While a block is marked, that waits for the
  /// regrid. Collective.
  void balance(const Workload& workload);
  /// The same for the present workload, after the work of followers has changed.
  void rebalance(const char* who);

  /// A field's state on a new layout.
  struct Replacement {
    std::optional<Values> values;  ///< none if it keeps its memory
    Values boundary_values{};
    std::vector<BoundaryCondition> boundaries{};  ///< empty if they stay
  };
  using Replacements = std::map<const FieldState*, Replacement>;
  /// Returns the state of some fields of `part`, which is the mesh or its surface. It makes no collective call.
  using Replace = std::function<Replacements(const MeshState& part, PlannedLayout& next)>;
  /// Gives a whole mesh this forest, and each block a mark. The fields that are not replaced follow as in a regrid.
  /// Changes nothing if it throws.
  void restore(Forest forest, const std::function<Mark(const Block&)>& mark_of, const Replace& replace);

 private:
  explicit MeshState(MeshState* whole);
  [[nodiscard]] std::vector<MeshState*> parts();
  std::unique_ptr<PlannedLayout> lay_out(Forest forest, const Partition& partition, const Layout* earlier = nullptr);
  /// Blocks keep their places only if there is nothing to `replace`.
  void move_to(const char* who, Forest forest, const Replace& replace = {}, std::optional<Partition> given = {});
  /// For the blocks of any forest, from those that this rank has now.
  [[nodiscard]] Burden burden();
  void adopt(std::unique_ptr<PlannedLayout> next, Replacements& replacements);
  [[nodiscard]] double bytes_of_fields(PlannedLayout& planned) const;

  MeshState* whole_ = this;
  Backend* backend_;
  std::shared_ptr<Comm> comm_;
  Workload workload_;
  Workload balanced_for_;
  Partition partition_;
  std::unique_ptr<PlannedLayout> planned_;
  std::vector<Mark> marks_;       ///< by slot
  std::vector<Mark> root_marks_;  ///< by number, or empty if there is none
  std::vector<FieldState*> fields_;
  std::vector<Follower*> followers_;
  std::set<const KernelInfo*> watched_;
  bool may_have_fault_ = false;
  std::vector<StationsState*> stations_;
  std::map<std::string, std::vector<std::byte>> rows_for_stations_;
  std::int64_t numbers_given_ = 0;
  std::int64_t layouts_made_ = 0;
  std::int64_t parts_ended_ = 0;
  std::unique_ptr<MeshState> surface_;
};

}  // namespace amr::detail
