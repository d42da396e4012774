// Loops along the columns of plain arrays, which have x fastest and no ghost cells.
#pragma once

#include <cstddef>

namespace bench {

inline constexpr std::ptrdiff_t column_rows = 160;
inline constexpr std::ptrdiff_t column_layers = 40;

struct FlatColumns {
  std::ptrdiff_t width;
  double* u;
  double* conductance;  ///< with one more layer
  double* factor;
  double* sum;
};

/// A thread takes `rows` rows at a time through all layers. If it `fuses`, it turns back at their top while they are in
/// its cache, and keeps the factors there.
void flat_solve(const FlatColumns& arrays, int rows, bool fuses);
void flat_sum(const FlatColumns& arrays, int rows);

}  // namespace bench
