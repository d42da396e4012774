// The motion of the ground and of the sea floor, as pictures and as NetCDF files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <amr/app.hpp>

#include "seismic/receivers.hpp"
#include "seismic/wavefield.hpp"

namespace seismic {

/// The interior's columns at one level. As in a map that is read, its first axis is the easting y.
struct Columns {
  Columns(const Settings& settings, const Box& box, int level);

  amr::Mesh<2> mesh;
  std::vector<Place> places;  ///< on the ground, in the order of the mesh's arrays

  [[nodiscard]] amr::Field<float, 2> field(const std::string& name, const auto& values) const {
    amr::Field<float, 2> made(mesh, name);
    made.from_array(std::vector<float>(values.begin(), values.end()), 0);
    return made;
  }
};

template <class T>
class Maps {
 public:
  Maps(const Settings& settings, const Box& box, Wavefield<T>& waves, const amr::app::Output& output);

  /// Adds its view, its files and its state.
  void add_to(amr::app::Subject& subject);
  /// Adds a time to the NetCDF series, if one is due before the step of that number.
  void record(std::int64_t step);
  /// Returns the greatest speed of the ground.
  double write_peak(const amr::app::Output& output);

  static constexpr const char* picture_file = "peak_velocity.png";

 private:
  [[nodiscard]] amr::PictureOptions picture(std::string title, std::string unit) const;
  [[nodiscard]] amr::Slice at_ground(const Field<T>& field) const;
  void write_peak_grid(const amr::app::Output& output) const;

  const Settings* settings_;
  Wavefield<T>* waves_;
  Columns fine_;
  std::optional<Columns> coarse_;
  std::optional<Receivers<T>> receivers_;
  std::vector<amr::Field<float, 2>> motion_;
  std::optional<amr::NetcdfSeries> series_;
};

extern template class Maps<float>;
extern template class Maps<double>;

}  // namespace seismic
