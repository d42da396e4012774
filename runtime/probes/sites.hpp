// What sources and stations share: fixed positions, with a plan for each kind of field.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "fail.hpp"
#include "probes/probes.hpp"

namespace amr::detail {

template <class Planned>
class Sites {
 public:
  /// `who` opens its messages. Collective.
  Sites(const char* who, std::shared_ptr<MeshState> mesh, std::vector<double> coordinates)
      : who_(who), mesh_(std::move(mesh)), coordinates_(std::move(coordinates)), number_(mesh_->next_number()) {
    const Domain& domain = mesh_->domain();
    for (int at = 0; at < std::ssize(coordinates_); ++at)
      share_of_axis([&] { return text(who, ", number ", at / domain.dimensions); }, domain, at % domain.dimensions,
                    coordinates_[at]);
    mesh_->comm().begin(who, coordinates_);
  }

  Sites(const Sites&) = delete;
  Sites& operator=(const Sites&) = delete;
  Sites(Sites&&) = delete;
  Sites& operator=(Sites&&) = delete;
  ~Sites() { mesh_->note_ended_part(); }

  [[nodiscard]] MeshState& mesh() const { return *mesh_; }
  [[nodiscard]] std::span<const double> coordinates() const { return coordinates_; }
  [[nodiscard]] std::int64_t size() const { return std::ssize(coordinates_) / mesh_->domain().dimensions; }
  [[nodiscard]] std::int64_t number() const { return number_; }

  /// Opens a collective call. `plan(field)` makes no collective call, and is asked once for each layout, scheme and
  /// tier.
  template <class Plan>
  const std::shared_ptr<const Planned>& planned_for(const FieldState& field, Plan plan) {
    if (field.mesh() != mesh_) fail(who_, ": ", field.label(), " is on another mesh");
    mesh_->comm().begin(who_, number_, field.number());
    if (layouts_made_ != mesh_->layouts_made()) plans_.clear();
    layouts_made_ = mesh_->layouts_made();
    const std::tuple kind(field.scheme(), field.element().components, mesh_->planned().tier());
    if (const auto found = plans_.find(kind); found != plans_.end()) return found->second.planned;
    Entry entry{field.region(), nullptr};
    mesh_->comm().together([&] { entry.planned = std::make_shared<Planned>(plan(field)); });
    return plans_.emplace(kind, std::move(entry)).first->second.planned;
  }

 private:
  struct Entry {
    std::shared_ptr<RegionState> region;  ///< to which the scheme points
    std::shared_ptr<const Planned> planned;
  };

  const char* who_;
  std::shared_ptr<MeshState> mesh_;
  std::vector<double> coordinates_;
  std::int64_t number_;
  std::int64_t layouts_made_ = -1;
  std::map<std::tuple<Scheme, int, Tier>, Entry> plans_;
};

}  // namespace amr::detail
