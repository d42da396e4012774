// The mesh: its extent, and what each of its roots holds.
#pragma once

#include <cstdint>
#include <vector>

#include <amr/amr.hpp>

#include "seismic/settings.hpp"

namespace seismic {

struct Root {
  int level = 0;
  bool has_rock = true;
  bool has_ground = false;  ///< or lies so near it that it feels it
  bool has_water = false;
  bool is_stored = false;  ///< whether it stores its medium, or is made of level layers at level 0
};

/// The run file's box, grown until its interior and its absorber are whole blocks, and a basin's blocks in level layers
/// lie in the interior. There opposite sides join, so that their absorbers lie back to back and no boundary condition
/// costs time.
class Box {
 public:
  explicit Box(const Settings& settings);

  amr::MeshOptions<3> options;
  Block first{};  ///< of the interior's blocks
  Block end{};
  /// The highest at which the shortest wave has six points everywhere.
  double trusted_frequency = HUGE_VAL;

  [[nodiscard]] const Root& root(const Block& block) const { return roots_[number_of(block)]; }
  [[nodiscard]] Bounds bounds(const Block& block) const;
  /// In how many of the absorber's layers it lies.
  [[nodiscard]] int layers_at(const Block& block) const;
  [[nodiscard]] double spacing_at(const Place& position) const;

 private:
  [[nodiscard]] std::size_t number_of(const Block& block) const;
  void mark_stored(const Settings& settings);

  std::vector<Root> roots_;
};

amr::Mesh<3> refined_mesh(const Box& box);

}  // namespace seismic
