// The model of the earth, and what the choice of the mesh and of the time step needs to know of it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "seismic/earth/rock.hpp"
#include "seismic/grid.hpp"

namespace seismic {

/// The least and the greatest of some depths.
struct Depths {
  double least;
  double greatest;
};

struct Layer {
  Material material;  ///< of a gridded one, the fastest
  Depths top;
  int sheet = -1;
  bool is_gridded = false;
};

struct Basin {
  Bowl bowl;
  Material material;
};

struct Water {
  double vp;
  double density;
};

/// The nodes of the gridded layer.
struct Volume {
  std::vector<Node> nodes;
  std::vector<double> depths;
  std::vector<Material> slowest;  ///< at each of those depths
};

template <class T>
using Span = std::span<const T>;

struct Earth {
  Attenuation attenuation;
  std::vector<Layer> layers{};  ///< those that begin within the box
  std::optional<Basin> basin{};
  std::optional<Water> sea{};
  Volume volume{};
  Outline outline{};
  std::vector<float> sheets{};
  std::vector<Stratum> strata{};

  /// Derives `strata`, and the rest of `outline`, from the others.
  void complete();

  [[nodiscard]] Model<Span> model() const { return {outline, strata, sheets, volume.nodes, volume.depths}; }
  /// Calls a kernel with these arguments, and then the model's.
  void launch(auto kernel) const { kernel(outline, strata, sheets, volume.nodes, volume.depths); }
  /// Right in the blocks that are `level`.
  [[nodiscard]] std::vector<Stratum> level_strata(bool attenuates) const;

  [[nodiscard]] bool has_ground() const { return outline.ground >= 0; }
  /// Whether only a basin changes it along x and y.
  [[nodiscard]] bool is_layered() const { return sheets.empty(); }
  [[nodiscard]] double ground_at(double x, double y) const;
  [[nodiscard]] Depths ground_in(const Bounds& bounds) const;
  [[nodiscard]] bool meets_basin(const Bounds& bounds, double margin) const;
  /// Whether nothing but level layers lies between those depths, apart from the ground and a basin.
  [[nodiscard]] bool is_level(double top, double bottom) const;
  /// Of the layers that may lie between those depths.
  [[nodiscard]] std::vector<Material> materials_in(double top, double bottom) const;
  /// Of S waves in the layers, which is infinite above the ground.
  [[nodiscard]] double slowest_speed(const Bounds& bounds) const;
  /// Of the shortest waves, for which no body relaxes.
  [[nodiscard]] double fastest_speed() const;
  [[nodiscard]] double least_density() const;
  /// Whether any Q is below a million.
  [[nodiscard]] bool attenuates() const;

 private:
  [[nodiscard]] double slowest_node(int column, double top, double bottom) const;
};

}  // namespace seismic
