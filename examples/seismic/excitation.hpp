// The sources, as amounts that are added to the fields.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "seismic/fields.hpp"
#include "seismic/refinement.hpp"

namespace seismic {

template <class T>
class Excitation {
 public:
  /// xx, yy, zz, yz, xz, xy and the pressure, or else the three velocities and the three flows. Those of a sea may be
  /// null if there is none.
  using Targets = std::array<Field<T>*, 7>;

  Excitation(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh);

  /// Each adds what a step of `dt` releases around that time.
  void release_moments(const Targets& targets, double time, double dt) { release(moments_, targets, time, dt); }
  void apply_forces(const Targets& targets, double time, double dt) { release(forces_, targets, time, dt); }

 private:
  struct Channel {
    std::vector<Place> positions;
    std::vector<std::size_t> owners;  ///< the number of each one's source
    std::vector<double> totals;
    std::optional<amr::Sources<3>> sources;

    void add(std::size_t owner, const Place& position, double total);
  };
  using Channels = std::array<Channel, 7>;

  void add_moment(const Box& box, std::size_t number);
  void add_force(const Box& box, std::size_t number);
  void release(Channels& channels, const Targets& targets, double time, double dt);

  const Settings* settings_;
  Channels moments_;
  Channels forces_;
};

extern template class Excitation<float>;
extern template class Excitation<double>;

}  // namespace seismic
