#include "support/slice.hpp"

#include <cstddef>

namespace support {

template <class T, int D>
Slice take_slice(const amr::Mesh<D>& mesh, const amr::Field<T, D>& field, int resolution) {
  constexpr int most_cells = D == 2 ? 4096 : 256;
  const int finest = mesh.options().levels - 1;
  int level = 0;
  while (level < finest && mesh.cells(level)[0] < resolution && mesh.cells(level + 1)[0] <= most_cells) ++level;

  Slice slice;
  slice.cells = mesh.cells(level)[0];
  const std::vector<T> values = field.to_array(level);
  const std::ptrdiff_t area = std::ptrdiff_t{slice.cells} * slice.cells;
  const auto plane = values.begin() + (D == 3 ? area * (slice.cells / 2) : 0);
  slice.values.assign(plane, plane + area);

  slice.blocks = mesh.options().blocks[0];
  typename amr::Mesh<D>::Block block{};
  block.back() = slice.blocks / 2;
  for (block[1] = 0; block[1] < slice.blocks; ++block[1])
    for (block[0] = 0; block[0] < slice.blocks; ++block[0]) slice.depth.push_back(finest - mesh.level(block));
  return slice;
}

template Slice take_slice(const amr::Mesh<2>&, const amr::Field<float, 2>&, int);
template Slice take_slice(const amr::Mesh<2>&, const amr::Field<double, 2>&, int);
template Slice take_slice(const amr::Mesh<3>&, const amr::Field<double, 3>&, int);

}  // namespace support
