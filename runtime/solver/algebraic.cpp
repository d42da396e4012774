#include "solver/algebraic.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace amr::detail {

SparseMatrix::SparseMatrix(int rows, std::span<const Triplet> triplets) : starts_(rows + 1), entries_(triplets.size()) {
  for (const Triplet& triplet : triplets) ++starts_[triplet.row + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  for (const Triplet& triplet : triplets) entries_[next[triplet.row]++] = triplet.entry;
}

void SparseMatrix::add_row(std::span<const Entry> row) {
  entries_.insert(entries_.end(), row.begin(), row.end());
  starts_.push_back(entries_.size());
}

SparseMatrix SparseMatrix::transposed(int columns) const {
  std::vector<Triplet> triplets;
  triplets.reserve(entries_.size());
  for (int row = 0; row < rows(); ++row)
    for (const auto& [column, value] : (*this)[row]) triplets.push_back({column, {row, value}});
  return {columns, triplets};
}

SparseMatrix SparseMatrix::times(const SparseMatrix& other, int columns) const {
  SparseMatrix product;
  std::vector<int> places(columns, -1);
  std::vector<Entry> sums;
  for (int row = 0; row < rows(); ++row) {
    for (const auto& [inner, left] : (*this)[row])
      for (const auto& [column, right] : other[inner]) {
        if (places[column] < 0) {
          places[column] = static_cast<int>(sums.size());
          sums.push_back({column, 0});
        }
        sums[places[column]].value += left * right;
      }
    product.add_row(sums);
    for (const Entry& sum : sums) places[sum.column] = -1;
    sums.clear();
  }
  return product;
}

namespace {

/// Of a row's strongest coupling, the least share that counts as strong.
constexpr double strong_share = 0.25;
/// A diagonal that is a smaller share of the terms that went into it is rounding, as that of an enclosed pocket is.
constexpr double least_diagonal_share = 1e-13;

enum class Role : std::uint8_t { undecided, coarse, fine };

SparseMatrix strong_couplings(const SparseMatrix& matrix, std::span<const double> inverse_diagonal) {
  SparseMatrix strong;
  std::vector<SparseMatrix::Entry> kept;
  for (int row = 0; row < matrix.rows(); ++row) {
    const auto counts = [&](int column) {
      return column != row && inverse_diagonal[row] > 0 && inverse_diagonal[column] > 0;
    };
    double strongest = 0;
    for (const auto& [column, value] : matrix[row])
      if (counts(column)) strongest = std::max(strongest, -value);
    kept.clear();
    for (const auto& [column, value] : matrix[row])
      if (counts(column) && value < 0 && -value >= strong_share * strongest) kept.push_back({column, value});
    strong.add_row(kept);
  }
  return strong;
}

/// In turn, the unknown on which most others depend becomes coarse, and those become fine.
std::vector<Role> choose_coarse(const SparseMatrix& strong) {
  const SparseMatrix dependents = strong.transposed(strong.rows());
  std::vector<Role> roles(strong.rows());
  std::vector<std::size_t> weights(strong.rows());
  // An unknown is listed anew whenever its weight grows.
  std::vector<std::vector<int>> by_weight;
  const auto list = [&](int row, std::size_t weight) {
    weights[row] = weight;
    if (by_weight.size() <= weight) by_weight.resize(weight + 1);
    by_weight[weight].push_back(row);
  };
  for (int row = strong.rows(); row-- > 0;)
    if (strong[row].empty())
      roles[row] = Role::fine;
    else
      list(row, dependents[row].size());
  while (!by_weight.empty()) {
    if (by_weight.back().empty()) {
      by_weight.pop_back();
      continue;
    }
    const int row = by_weight.back().back();
    by_weight.back().pop_back();
    if (roles[row] != Role::undecided) continue;
    roles[row] = Role::coarse;
    for (const auto& dependent : dependents[row]) {
      if (roles[dependent.column] != Role::undecided) continue;
      roles[dependent.column] = Role::fine;
      for (const auto& other : strong[dependent.column])
        if (roles[other.column] == Role::undecided) list(other.column, weights[other.column] + 1);
    }
  }
  return roles;
}

/// Two fine unknowns that are strongly coupled need a coarse one in common.
void complete_coarse(const SparseMatrix& strong, std::vector<Role>& roles) {
  std::vector<int> serves(strong.rows(), -1);
  for (int row = 0; row < strong.rows(); ++row) {
    if (roles[row] != Role::fine) continue;
    for (const auto& entry : strong[row])
      if (roles[entry.column] == Role::coarse) serves[entry.column] = row;
    for (const auto& entry : strong[row]) {
      const auto is_common = [&](const SparseMatrix::Entry& other) { return serves[other.column] == row; };
      if (roles[entry.column] != Role::fine || std::ranges::any_of(strong[entry.column], is_common)) continue;
      roles[entry.column] = Role::coarse;
      serves[entry.column] = row;
    }
  }
}

/// A fine unknown solves its own equation. Its strong fine neighbours count as means of its coarse ones, and its weak
/// neighbours as itself. `numbers` is that of each unknown on the coarse grid, or -1.
SparseMatrix prolongation_of(const SparseMatrix& matrix, const SparseMatrix& strong, std::span<const int> numbers) {
  SparseMatrix prolongation;
  std::vector<int> places(matrix.rows(), -1);
  std::vector<int> is_strong_in(matrix.rows(), -1);
  std::vector<SparseMatrix::Entry> weights;
  for (int row = 0; row < matrix.rows(); ++row, weights.clear()) {
    if (numbers[row] >= 0 || strong[row].empty()) {
      if (numbers[row] >= 0) weights.push_back({numbers[row], 1});
      prolongation.add_row(weights);
      continue;
    }
    for (const auto& [column, value] : strong[row]) {
      is_strong_in[column] = row;
      if (numbers[column] < 0) continue;
      places[column] = static_cast<int>(weights.size());
      weights.push_back({numbers[column], value});
    }
    double diagonal = 0;
    for (const auto& [column, value] : matrix[row]) {
      if (places[column] >= 0) continue;
      double shared = 0;
      for (const auto& other : is_strong_in[column] == row ? matrix[column] : std::span<const SparseMatrix::Entry>())
        if (places[other.column] >= 0) shared += std::min(other.value, 0.0);
      if (shared == 0) {
        diagonal += value;
        continue;
      }
      for (const auto& other : matrix[column])
        if (places[other.column] >= 0)
          weights[places[other.column]].value += value * (std::min(other.value, 0.0) / shared);
    }
    for (auto& weight : weights) weight.value = diagonal > 0 ? -weight.value / diagonal : 0;
    prolongation.add_row(weights);
    for (const auto& entry : strong[row]) places[entry.column] = -1;
  }
  return prolongation;
}

std::vector<double> diagonal_of(const SparseMatrix& matrix) {
  std::vector<double> diagonal(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row)
    for (const auto& [column, value] : matrix[row])
      if (column == row) diagonal[row] = value;
  return diagonal;
}

double row_times(std::span<const SparseMatrix::Entry> row, std::span<const double> values) {
  double sum = 0;
  for (const auto& [column, value] : row) sum += value * values[column];
  return sum;
}

}  // namespace

AlgebraicMultigrid::AlgebraicMultigrid(SparseMatrix matrix) {
  std::vector<double> terms = diagonal_of(matrix);
  while (true) {
    std::vector<double> inverse = diagonal_of(matrix);
    for (int row = 0; row < matrix.rows(); ++row)
      inverse[row] = inverse[row] > least_diagonal_share * terms[row] ? 1 / inverse[row] : 0;
    Grid& grid = grids_.emplace_back(Grid{std::move(matrix), std::move(inverse)});

    const SparseMatrix strong = strong_couplings(grid.matrix, grid.inverse_diagonal);
    std::vector<Role> roles = choose_coarse(strong);
    complete_coarse(strong, roles);
    std::vector<int> numbers;
    numbers.reserve(roles.size());
    int count = 0;
    for (const Role role : roles) numbers.push_back(role == Role::coarse ? count++ : -1);
    if (count == 0 || count == grid.matrix.rows()) return;

    grid.prolongation = prolongation_of(grid.matrix, strong, numbers);
    const SparseMatrix restriction = grid.prolongation.transposed(count);
    matrix = restriction.times(grid.matrix.times(grid.prolongation, count), count);
    std::vector<double> coarse_terms(count);
    for (int row = 0; row < count; ++row) coarse_terms[row] = row_times(restriction[row], terms);
    terms = std::move(coarse_terms);
  }
}

/// It smooths by a forward and a backward sweep of Gauss-Seidel.
void AlgebraicMultigrid::cycle(std::size_t depth, std::span<double> values) const {
  const Grid& grid = grids_[depth];
  const int rows = grid.matrix.rows();
  const std::vector<double> wanted(values.begin(), values.end());
  const auto residual = [&](int row) { return wanted[row] - row_times(grid.matrix[row], values); };
  const auto smooth = [&] {
    for (int row = 0; row < rows; ++row) values[row] += grid.inverse_diagonal[row] * residual(row);
    for (int row = rows; row-- > 0;) values[row] += grid.inverse_diagonal[row] * residual(row);
  };
  std::ranges::fill(values, 0);
  smooth();
  if (depth + 1 == grids_.size()) return;
  std::vector<double> coarse(grids_[depth + 1].matrix.rows());
  for (int row = 0; row < rows; ++row) {
    const double left = residual(row);
    for (const auto& [column, weight] : grid.prolongation[row]) coarse[column] += weight * left;
  }
  cycle(depth + 1, coarse);
  for (int row = 0; row < rows; ++row) values[row] += row_times(grid.prolongation[row], coarse);
  smooth();
}

}  // namespace amr::detail
