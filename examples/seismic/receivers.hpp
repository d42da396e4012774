// The velocity at given places, in rock or in water.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "seismic/fields.hpp"
#include "seismic/refinement.hpp"

namespace seismic {

/// One component at one position, with its weight.
struct Tap {
  int axis;
  Place position;
  double weight;
};

/// What adds up to one component of the rock's velocity, or of the water's flow. A force acts through the same.
std::vector<Tap> taps_for(const Settings& settings, const Box& box, const Place& position, bool is_in_water, int axis);

/// The grid's points around a position, with their linear weights. They lie on cell sides along `nodal_axis`, if that
/// is not -1, and at cell centres along the others.
std::vector<Tap> points_around(const Box& box, const Place& position, int nodal_axis);

template <class T>
class Receivers {
 public:
  Receivers(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, std::span<const Station> stations);

  /// `flow` is null without a sea.
  void record(const Fields<T>& velocity, const Fields<T>* flow);
  /// Appends what was recorded since the last call: by time, then axis, then station.
  void take(std::vector<double>& values);

 private:
  /// The taps in one field.
  struct Channel {
    std::optional<amr::Stations<T, 3>> stations;
    std::vector<std::size_t> columns;  ///< to which each adds
    std::vector<double> weights;
  };

  std::size_t width_;
  std::size_t rows_ = 0;
  std::array<Channel, 6> channels_;  ///< the rock's three, and the water's
};

extern template class Receivers<float>;
extern template class Receivers<double>;

}  // namespace seismic
