// Stations copy the points around them to a buffer on the device. The host interpolates when it fetches that.
#include "probes/stations.hpp"

#include <algorithm>

#include <amr/detail/sites.hpp>

#include "device/profile.hpp"
#include "launch/recording.hpp"
#include "probes/sites.hpp"

namespace amr::detail {

class StationsState {
 public:
  StationsState(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates, Element element)
      : sites_("stations", std::move(mesh), std::move(coordinates)), element_(element) {
    std::vector<StationsState*>& all = sites_.mesh().stations();
    const Signature kind(sites_.coordinates(), element.integer, element.scalar_bytes, element.components);
    for (int twin = 0; name_.empty() || std::ranges::count(all, name_, &StationsState::name) > 0; ++twin)
      name_ = text(std::hex, kind.value(), '-', twin);
    all.push_back(this);
    adopt_saved_rows();
  }
  StationsState(const StationsState&) = delete;
  StationsState& operator=(const StationsState&) = delete;
  StationsState(StationsState&&) = delete;
  StationsState& operator=(StationsState&&) = delete;
  ~StationsState() { std::erase(sites_.mesh().stations(), this); }

  [[nodiscard]] const std::string& name() const { return name_; }

  void adopt_saved_rows() {
    waiting_.clear();
    used_ = 0;
    auto saved = sites_.mesh().rows_for_stations().extract(name_);
    rows_ = saved ? std::move(saved.mapped()) : std::vector<std::byte>();
  }

  void record(FieldState& field) {
    if (Recording* recording = Recording::open())
      return recording->add("stations", {Action::Kind::record, {&field}, [this](FieldState& from) { record(from); }});
    MeshState& mesh = sites_.mesh();
    const Timed timed(mesh.backend(), "(stations)");
    const auto& reading = sites_.planned_for(field, [&](const FieldState& like) {
      Probes probes(like, sites_.coordinates());
      Plan plan = like.plans().extract(probes.excerpts());
      return Reading{std::move(probes), std::move(plan)};
    });
    mesh.comm().or_abort(explained(out_of_memory, [&] {
      make_room(reading->probes.corner_bytes());
      field.sync_nodes();
      mesh.run(field.batch(reading->plan, field.values().array(), {corners_.get() + used_, 1}));
      waiting_.push_back(reading);
      used_ += reading->probes.corner_bytes();
    }));
  }

  std::vector<std::byte> take() {
    complete_rows();
    return std::exchange(rows_, {});
  }

  /// Gives every rank those of all stations. Doing so again changes none.
  const std::vector<std::byte>& complete_rows() {
    Comm& comm = sites_.mesh().comm();
    comm.begin("stations.take", sites_.number());
    sites_.mesh().check_reads();
    comm.together(explained(out_of_memory, [&] { fetch(); }));
    comm.combine(rows_, Combination::or_of_bytes);
    return rows_;
  }

 private:
  struct Reading {
    Probes probes;
    Plan plan;
  };

  static const char* out_of_memory() { return "stations: out of memory for their rows"; }

  void make_room(std::size_t row_bytes) {
    constexpr std::size_t most_rows = 1024;
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    if (used_ + row_bytes <= capacity_) return;
    fetch();
    const std::size_t wanted = std::max(row_bytes, std::min(most_rows * row_bytes, most_bytes));
    if (wanted <= capacity_) return;
    corners_ = sites_.mesh().backend().allocate(wanted);
    capacity_ = wanted;
  }

  void fetch() {
    std::vector<std::byte> corners(used_);
    if (used_ > 0) sites_.mesh().backend().fetch(corners_.get(), corners);
    const std::size_t row_bytes = sites_.size() * element_.bytes();
    std::size_t row = rows_.size();
    rows_.resize(row + (waiting_.size() * row_bytes));
    std::byte* next = corners.data();
    for (const auto& reading : waiting_) {
      reading->probes.interpolate(next, rows_.data() + row);
      next += reading->probes.corner_bytes();
      row += row_bytes;
    }
    waiting_.clear();
    used_ = 0;
  }

  Sites<Reading> sites_;
  Element element_;
  std::string name_;
  Buffer corners_;
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
  std::vector<std::shared_ptr<const Reading>> waiting_;  ///< how each row in `corners_` was read
  std::vector<std::byte> rows_;                          ///< with zeros for the stations of other ranks
};

UntakenRows untaken_rows(MeshState& mesh) {
  UntakenRows all = mesh.rows_for_stations();
  for (StationsState* stations : mesh.stations())
    if (const std::vector<std::byte>& rows = stations->complete_rows(); !rows.empty()) all[stations->name()] = rows;
  return all;
}

void restore_untaken_rows(MeshState& mesh, UntakenRows rows) {
  mesh.rows_for_stations() = std::move(rows);
  for (StationsState* stations : mesh.stations()) stations->adopt_saved_rows();
}

Owned<StationsState> make_stations(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates, Element element) {
  return {std::make_unique<StationsState>(std::move(mesh), std::move(coordinates), element).release(),
          [](StationsState* state) { std::default_delete<StationsState>()(state); }};
}

void record_at_stations(StationsState* stations, FieldState& field) {
  if (stations == nullptr) fail("stations were used after they were moved from");
  stations->record(field);
}

std::vector<std::byte> take_from_stations(StationsState* stations) {
  if (stations == nullptr) fail("stations were used after they were moved from");
  return stations->take();
}

}  // namespace amr::detail
