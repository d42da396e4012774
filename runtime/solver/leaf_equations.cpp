#include "solver/leaf_equations.hpp"

#include <algorithm>
#include <cmath>

#include "device/profile.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

const char* no_room_for_matrix() { return "Poisson: out of memory for the algebraic grids that this beta needs"; }

/// Cell `number` of a block, with x fastest.
Index cell_in(const Index& size, int number) {
  return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}
int number_in(const Index& size, const Index& cell) { return cell[0] + (size[0] * (cell[1] + (size[1] * cell[2]))); }

}  // namespace

LeafEquations::LeafEquations(const FieldState& like, std::span<FieldState* const> beta)
    : mesh_(like.mesh().get()), first_cells_(mesh_->layout().forest().number_limit()) {
  const Timed timed(mesh_->backend(), "(algebraic grids)");
  mesh_->layout().forest().for_each_leaf([&](const Leaf& leaf) {
    first_cells_[leaf.number] = cell_count_;
    cell_count_ += static_cast<int>(volume(mesh_->domain().block_size(leaf.level)));
  });
  Comm& comm = mesh_->comm();
  comm.begin("the algebraic grids");
  std::vector<double> diagonal;
  std::vector<SparseMatrix::Triplet> triplets;
  for (int axis = 0; axis < std::ssize(beta); ++axis) {
    const std::vector<double> faces =
        comm.or_abort(explained(no_room_for_matrix, [&] { return gather_faces(*beta[axis], axis); }));
    comm.together(explained(no_room_for_matrix, [&] {
      if (comm.rank() == 0) add_faces(like, axis, faces, diagonal, triplets);
    }));
  }
  comm.together(explained(no_room_for_matrix, [&] {
    if (comm.rank() != 0) return;
    for (int row = 0; row < std::ssize(diagonal); ++row) triplets.push_back({row, {row, diagonal[row]}});
    SparseMatrix matrix(cell_count_, std::exchange(triplets, {}));
    multigrid_.emplace(std::move(matrix));
  }));
}

int LeafEquations::first_cell(const Block& block) const {
  return first_cells_[mesh_->layout().forest().find(mesh_->domain().node_of(block)).number];
}

/// In mean cells of level 0.
double LeafEquations::cell_volume(int level, int layer) const {
  const Domain& domain = mesh_->domain();
  return std::ldexp(domain.width(2, level, layer) / domain.spacing(2, level), -level * domain.cut_axes());
}

std::vector<double> LeafEquations::gather_faces(FieldState& beta, int axis) const {
  const Domain& domain = mesh_->domain();
  const std::int64_t cells = cell_count_;
  std::vector<Excerpt> excerpts;
  for (const Block& block : mesh_->layout().blocks())
    for (const int side : {0, 1}) {
      Box box = domain.region_of(block);
      box.lower[axis] += side;
      excerpts.push_back({block.level, box, packed(Space::target, (side * cells) + first_cell(block), box.size)});
    }
  std::vector<double> faces(2 * cells);
  beta.extract(excerpts, std::as_writable_bytes(std::span(faces)), mesh_->comm().is_alone());
  mesh_->comm().combine(std::as_writable_bytes(std::span(faces)), Combination::or_of_bytes);
  return faces;
}

/// Each row is minus a cell's equation, times its volume. A face at a coarse-fine interface joins just two cells.
void LeafEquations::add_faces(const FieldState& like, int axis, std::span<const double> faces,
                              std::vector<double>& diagonal, std::vector<SparseMatrix::Triplet>& triplets) const {
  const Domain& domain = mesh_->domain();
  const Layout& layout = mesh_->layout();
  diagonal.resize(cell_count_);
  layout.forest().for_each_leaf([&](const Leaf& leaf) {
    const int level = leaf.level;
    const Index size = domain.block_size(level);
    for (int at = 0; at < 2 * volume(size); ++at) {
      const int side = at % 2;
      const int row = first_cells_[leaf.number] + (at / 2);
      Index cell = cell_in(size, at / 2);
      const double width = domain.width(axis, level, cell[axis]);
      const double area = cell_volume(level, cell[2]) / width;
      Index step{};
      cell[axis] += (2 * side) - 1;
      double conductance =
          faces[(side * diagonal.size()) + row] * area / ((width + domain.width(axis, level, cell[axis])) / 2);
      step[axis] = cell[axis] < 0 ? -1 : cell[axis] / size[axis];
      const std::optional<Node> beyond = domain.neighbour(domain.node_of(leaf), step);
      if (!beyond) {
        if (like.boundaries()[(2 * axis) + side].dirichlet) diagonal[row] += 2 * conductance;
        continue;
      }
      // The upper or the finer cell adds the face for both.
      const Found found = layout.forest().find(*beyond);
      const int other_level = found.level;
      if (conductance == 0 || other_level > level || (other_level == level && side == 1)) continue;
      const Box other = domain.region_of(layout.forest().leaf_of(*beyond, found));
      cell[axis] -= step[axis] * size[axis];
      Index parent = domain.region(*beyond, level).lower;
      for (int each = 0; each < 3; ++each)
        parent[each] = (parent[each] + cell[each]) >> (domain.is_layered(each) ? 0 : level - other_level);
      if (other_level < level && !(like.scheme().sharp && like.scheme().sharp->contains({other_level, parent})))
        conductance /= 1.5;
      const int column = first_cells_[found.number] + number_in(other.size, difference(parent, other.lower));
      triplets.insert(triplets.end(), {{row, {column, -conductance}}, {column, {row, -conductance}}});
      diagonal[row] += conductance;
      diagonal[column] += conductance;
    }
  });
}

void LeafEquations::solve(FieldState& f, FieldState& p) const {
  const Timed timed(mesh_->backend(), "(algebraic grids)");
  const Layout& layout = mesh_->layout();
  Comm& comm = mesh_->comm();
  comm.begin("a cycle on the algebraic grids");
  comm.or_abort(explained(no_room_for_matrix, [&] {
    std::vector<double> stored(layout.whole().room);
    std::vector<double> all(cell_count_);
    const auto for_each_own_cell = [&](auto visit) {
      for (const Block& block : layout.blocks()) {
        const int first = first_cell(block);
        const Index size = layout.domain().block_size(block.level);
        for (int k = 0, at = 0; k < size[2]; ++k) {
          const double weight = cell_volume(block.level, k);
          for (; at < (k + 1) * size[0] * size[1]; ++at) visit(stored[block.offset + at], all[first + at], weight);
        }
      }
    };
    if (!stored.empty()) mesh_->backend().fetch(f.values().array().first, std::as_writable_bytes(std::span(stored)));
    for_each_own_cell([](double own, double& shared, double weight) { shared = -weight * own; });
    comm.combine(std::as_writable_bytes(std::span(all)), Combination::or_of_bytes);
    if (multigrid_)
      multigrid_->cycle(all);
    else
      std::ranges::fill(all, 0);
    comm.combine(std::as_writable_bytes(std::span(all)), Combination::or_of_bytes);
    for_each_own_cell([](double& own, double shared, double /*weight*/) { own = shared; });
    if (!stored.empty()) mesh_->backend().store(p.values().array().first, std::as_bytes(std::span(stored)));
    p.changed();
  }));
}

}  // namespace amr::detail
