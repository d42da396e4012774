#include "mesh/layers.hpp"

#include <algorithm>

namespace amr::detail {

Layers::Layers(std::span<const double> faces) : faces_(faces.size() + (2 * std::size_t{ghost_layers})) {
  double* own = faces_.data() + ghost_layers;
  std::ranges::copy(faces, own);
  // In a shallow mesh, the image of a ghost layer may be one at the other end.
  for (int top = count(), k = 1; k <= ghost_layers; ++k) {
    own[-k] = own[1 - k] - height(k - 1);
    own[top + k] = own[top + k - 1] + height(top - k);
  }
}

int Layers::at(double z) const {
  const auto inner = faces().subspan(1, count() - 1);
  return static_cast<int>(std::ranges::upper_bound(inner, z) - inner.begin());
}

}  // namespace amr::detail
