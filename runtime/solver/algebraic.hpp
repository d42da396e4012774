// Ruge and Stüben's algebraic multigrid, on the host. Its coarse grids follow the matrix, so a bubble or the far side
// of a thin wall keeps an unknown of its own however coarse they get.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace amr::detail {

class SparseMatrix {
 public:
  struct Entry {
    int column;
    double value;
  };
  struct Triplet {
    int row;
    Entry entry;
  };

  SparseMatrix() = default;
  /// Requires that no place comes twice.
  SparseMatrix(int rows, std::span<const Triplet> triplets);

  [[nodiscard]] int rows() const { return static_cast<int>(starts_.size()) - 1; }
  [[nodiscard]] std::span<const Entry> operator[](int row) const {
    return {entries_.data() + starts_[row], starts_[row + 1] - starts_[row]};
  }
  void add_row(std::span<const Entry> row);
  [[nodiscard]] SparseMatrix transposed(int columns) const;
  [[nodiscard]] SparseMatrix times(const SparseMatrix& other, int columns) const;

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<Entry> entries_;
};

class AlgebraicMultigrid {
 public:
  /// Requires a symmetric matrix whose rows add up to 0 or more, and are negative off the diagonal.
  explicit AlgebraicMultigrid(SparseMatrix matrix);

  /// Replaces a right-hand side by what one V-cycle makes of it, from zero.
  void cycle(std::span<double> values) const { cycle(0, values); }

 private:
  struct Grid {
    SparseMatrix matrix;
    std::vector<double> inverse_diagonal;  ///< 0 where the matrix does not see the unknown
    SparseMatrix prolongation{};
  };
  void cycle(std::size_t depth, std::span<double> values) const;

  std::vector<Grid> grids_;
};

}  // namespace amr::detail
