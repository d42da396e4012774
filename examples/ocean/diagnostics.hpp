// The fields and the figures that a run shows of its model.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "ocean/model.hpp"

namespace ocean {

class Diagnostics {
 public:
  Diagnostics(const Settings& settings, Model& model);

  /// Brings the fields of the surface up to date, and marks the blocks for the next regrid.
  void mark_blocks();
  /// Brings all fields up to date, and returns what `contents` does.
  std::array<double, 4> refresh();

  [[nodiscard]] std::vector<amr::app::View> views() const;
  [[nodiscard]] std::vector<amr::NetcdfVariable> variables() const;
  /// Along x, through the middle of the basin.
  void draw_section(const std::filesystem::path& file, const amr::app::Output& output, double time) const;
  /// Refuses what a file has given, if that has gaps or can only be in other units.
  void check_first_state(const amr::app::RunFile& file);
  /// `first` has the contents at the start.
  void print_figures(const std::array<double, 4>& first);

  Field temperature;
  Field salinity;

 private:
  void skim_surface();
  [[nodiscard]] amr::PictureOptions picture(const char* title, const char* unit) const;
  [[nodiscard]] double greatest_transport() const;

  const Settings* settings_;
  Model* model_;
  Sheet warmth_;
  Sheet vorticity_;
  Sheet height_;
  Sheet swirl_;
};

}  // namespace ocean
