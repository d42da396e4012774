// The V-cycle through the small grids, on dense arrays. It is written once, as passes over the cells of a grid.
// `Loops::each(grid, body)` runs one pass: in plain loops on the CPU, and up to a barrier on a GPU.
//
// A body writes only its own cell, and no array that it reads. So cells may run in any order, and more than once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include <amr/detail/anywhere.hpp>
#include <amr/detail/geometry.hpp>

namespace amr::detail::dense {

/// With more, one thread block would be slower than the launches that it saves.
inline constexpr int most_cells = 4096;
/// Enough to halve a row of `most_cells` down to one.
inline constexpr int most_grids = 13;
/// Red-black makes two passes for each sweep.
inline constexpr int most_passes = 64;

/// The arrays of a grid. The last three names each start one array for every axis.
enum Quantity : std::uint8_t {
  source,
  solution,
  spare,
  scratch,                             ///< the residual, and then the correction
  diagonal,                            ///< of -A
  inverse_diagonal,                    ///< 0 in a solid cell
  parent_weight,                       ///< in the prolongation, of the cell's own parent
  neighbour_weight,                    ///< and of the next parent on the cell's side
  conductance = neighbour_weight + 3,  ///< of the cell's lower face, and 0 on a boundary
  beta = conductance + 3,              ///< on all faces, the upper boundary's included
  quantity_count = beta + 3,
};

/// A cell's neighbour beyond a boundary is some finite value, which is multiplied by zero. Along x it is simply the
/// next in memory, so that a row is one loop. Every array therefore lies between zeros.
struct Cell {
  Index index;
  int at;       ///< its place in an array
  Index lower;  ///< the places of its neighbours
  Index upper;
};

struct Grid {
  double* arrays;  ///< in the device's memory
  int array_stride;
  Index cells;
  Index strides;
  std::array<double, 3> last_width;  ///< after an odd number was halved, the last cell is narrower
  std::array<double, 3> coupling;    ///< 1 / spacing^2
  std::array<bool, 3> has_gap;       ///< whether a mesh would have unused cells after the last
  bool wraps_x;

  [[nodiscard]] AMR_DETAIL_ANYWHERE double* array(int quantity) const { return arrays + (quantity * array_stride); }
  [[nodiscard]] AMR_DETAIL_ANYWHERE int count() const { return cells[0] * cells[1] * cells[2]; }
  [[nodiscard]] AMR_DETAIL_ANYWHERE int place(int i, int j, int k) const {
    return i + (j * strides[1]) + (k * strides[2]);
  }
  /// In an array of beta, which has one more point along every axis.
  [[nodiscard]] AMR_DETAIL_ANYWHERE int face_place(int i, int j, int k) const {
    return i + ((cells[0] + 1) * (j + ((cells[1] + 1) * k)));
  }
  /// `wraps` may be false for any cell but the two ends of a periodic row.
  [[nodiscard]] AMR_DETAIL_ANYWHERE Cell cell(int i, int j, int k, bool wraps) const {
    const int at = place(i, j, k);
    const auto below = [&](int axis, int index) { return at + ((index == 0 ? cells[axis] - 1 : -1) * strides[axis]); };
    const auto above = [&](int axis, int index) {
      return at + ((index == cells[axis] - 1 ? -index : 1) * strides[axis]);
    };
    return {{i, j, k},
            at,
            {wraps ? below(0, i) : at - 1, below(1, j), below(2, k)},
            {wraps ? above(0, i) : at + 1, above(1, j), above(2, k)}};
  }
};

/// One pass of the smoother.
struct Pass {
  double weight;
  int resting_colour;  ///< cells whose indices add up to this, modulo 2, stay as they are
};

enum class Task : std::uint8_t {
  cycle,             ///< from `source` of the first grid to its `solution`
  take_beta,         ///< derives the coefficients of all grids from `beta` of the first
  take_beta_of_one,  ///< the same, with 1 on every face of the first
};

/// All that a task needs, as the parameter of a kernel.
struct Work {
  Task task;
  int dimensions;
  std::array<bool, 3> periodic;
  std::array<std::array<double, 2>, 3> boundaries;  ///< 2 for Dirichlet, which is half a cell away, and 0 for Neumann
  int grid_count;
  std::array<Grid, most_grids> grids;  ///< the last has one cell
  int pass_count;
  std::array<Pass, most_passes> passes;
};

template <int D, class Loops>
class Cycle {
 public:
  AMR_DETAIL_ANYWHERE static void run(const Work& work) {
    if (work.task == Task::cycle) return solve(work);
    for (int depth = 0; depth < work.grid_count; ++depth) {
      const Grid& grid = work.grids[depth];
      if (depth > 0 || work.task == Task::take_beta_of_one) set_beta(grid, depth > 0 ? &grid - 1 : nullptr);
      derive_coefficients(work, grid);
    }
  }

 private:
  template <class Body>
  AMR_DETAIL_ANYWHERE static void each(const Grid& grid, Body body) {
    Loops::each(grid, body);
  }

  /// Each pass goes from `solution` to `spare` or back. The prolongation makes their number odd.
  AMR_DETAIL_ANYWHERE static void solve(const Work& work) {
    const int last = work.grid_count - 1;
    const int count = work.pass_count;
    const auto written_by = [](int pass) { return pass % 2 == 0 ? solution : spare; };
    for (int depth = 0; depth < last; ++depth) {
      const Grid& grid = work.grids[depth];
      smooth_from_zero(grid, work.passes[0]);
      for (int pass = 1; pass < count; ++pass) smooth(grid, work.passes[pass], written_by(pass - 1), written_by(pass));
      restrict_residual(grid, written_by(count - 1), work.grids[depth + 1]);
    }
    smooth_from_zero(work.grids[last], {1, -1});
    for (int depth = last - 1; depth >= 0; --depth) {
      const Grid& grid = work.grids[depth];
      add_correction(grid, work.grids[depth + 1], written_by(count - 1), written_by(count));
      for (int pass = 0; pass < count; ++pass)
        smooth(grid, work.passes[pass], written_by(count + pass), written_by(count + pass + 1));
    }
  }

  AMR_DETAIL_ANYWHERE static double residual(const Grid& grid, const double* p, const Cell& cell) {
    double left = grid.array(source)[cell.at] + (grid.array(diagonal)[cell.at] * p[cell.at]);
    for (int axis = 0; axis < D; ++axis) {
      const double* faces = grid.array(conductance + axis);
      left -= (faces[cell.at] * p[cell.lower[axis]]) + (faces[cell.upper[axis]] * p[cell.upper[axis]]);
    }
    return left;
  }

  AMR_DETAIL_ANYWHERE static double gain(const Grid& grid, Pass pass, const Cell& cell) {
    const int colour = (cell.index[0] + cell.index[1] + cell.index[2]) & 1;
    return (colour == pass.resting_colour ? 0 : -pass.weight) * grid.array(inverse_diagonal)[cell.at];
  }

  AMR_DETAIL_ANYWHERE static void smooth_from_zero(const Grid& grid, Pass pass) {
    each(grid, [=](const Cell& cell) {
      grid.array(solution)[cell.at] = gain(grid, pass, cell) * grid.array(source)[cell.at];
    });
  }

  AMR_DETAIL_ANYWHERE static void smooth(const Grid& grid, Pass pass, Quantity from, Quantity to) {
    each(grid, [=](const Cell& cell) {
      const double* p = grid.array(from);
      grid.array(to)[cell.at] = p[cell.at] + (gain(grid, pass, cell) * residual(grid, p, cell));
    });
  }

  /// A child beyond the grid counts as zero, since the equation of a narrow cell is weighted by its volume.
  AMR_DETAIL_ANYWHERE static void restrict_residual(const Grid& grid, Quantity from, const Grid& coarse) {
    each(grid, [=](const Cell& cell) {
      const double left = residual(grid, grid.array(from), cell);
      grid.array(scratch)[cell.at] = grid.array(diagonal)[cell.at] > 0 ? left : 0;
    });
    each(coarse, [=](const Cell& cell) {
      double sum = 0;
      for (int child = 0; child < 1 << D; ++child) {
        const Index index = child_index(cell.index, child);
        if (index[0] < grid.cells[0] && index[1] < grid.cells[1] && index[2] < grid.cells[2])
          sum += grid.array(scratch)[grid.place(index[0], index[1], index[2])];
      }
      coarse.array(source)[cell.at] = sum * (1.0 / (1 << D));
    });
  }

  AMR_DETAIL_ANYWHERE static Index child_index(const Index& parent, int child) {
    return {(2 * parent[0]) + (child & 1), (2 * parent[1]) + ((child >> 1) & 1), (2 * parent[2]) + (child >> 2)};
  }

  AMR_DETAIL_ANYWHERE static void add_correction(const Grid& grid, const Grid& coarse, Quantity from, Quantity to) {
    each(grid, [=](const Cell& cell) {
      grid.array(scratch)[cell.at] =
          coarse.array(solution)[coarse.place(cell.index[0] >> 1, cell.index[1] >> 1, cell.index[2] >> 1)];
    });
    each(grid, [=](const Cell& cell) {
      const double* parents = grid.array(scratch);
      double correction = grid.array(parent_weight)[cell.at] * parents[cell.at];
      for (int axis = 0; axis < D; ++axis) {
        const double below = parents[cell.lower[axis]];
        const double above = parents[cell.upper[axis]];
        correction += grid.array(neighbour_weight + axis)[cell.at] * ((cell.index[axis] & 1) == 0 ? below : above);
      }
      grid.array(to)[cell.at] = grid.array(from)[cell.at] + correction;
    });
  }

  /// The place of the face of `axis` that has the index `position` along it, in line with the cell at `index`.
  AMR_DETAIL_ANYWHERE static int face_at(const Grid& grid, const Index& index, int axis, int position) {
    return grid.face_place(axis == 0 ? position : index[0], axis == 1 ? position : index[1],
                           axis == 2 ? position : index[2]);
  }

  /// A coarse face has the mean of the fine ones that it covers.
  AMR_DETAIL_ANYWHERE static double mean_beta(const Grid& fine, const Index& parent, int axis, int position) {
    double sum = 0;
    for (int child = 0; child < 1 << D; ++child) {
      const Index index = child_index(parent, child);
      const bool exists = index[0] < fine.cells[0] && index[1] < fine.cells[1] && index[2] < fine.cells[2];
      if (exists && ((child >> axis) & 1) == 0)
        sum += fine.array(beta + axis)[face_at(fine, index, axis, std::min(2 * position, fine.cells[axis]))];
    }
    return sum * (2.0 / (1 << D));
  }

  /// To 1, if there is no finer grid. The last cell along an axis writes its upper face too.
  AMR_DETAIL_ANYWHERE static void set_beta(const Grid& grid, const Grid* fine) {
    each(grid, [=](const Cell& cell) {
      for (int axis = 0; axis < D; ++axis) {
        const auto set = [&](int position) {
          grid.array(beta + axis)[face_at(grid, cell.index, axis, position)] =
              fine != nullptr ? mean_beta(*fine, cell.index, axis, position) : 1;
        };
        set(cell.index[axis]);
        if (cell.index[axis] == grid.cells[axis] - 1) set(grid.cells[axis]);
      }
    });
  }

  struct Face {
    double beta;
    double conductance;
    bool is_boundary;
  };

  AMR_DETAIL_ANYWHERE static Face face_of(const Work& work, const Grid& grid, const Index& index, int axis, int side) {
    const int cells = grid.cells[axis];
    const bool is_end = index[axis] == (side == 0 ? 0 : cells - 1);
    const bool is_boundary = is_end && !work.periodic[axis];
    const int position = is_end && !is_boundary ? 0 : index[axis] + side;
    const auto width = [&](int cell) { return cell == -1 || cell == cells - 1 ? grid.last_width[axis] : 1; };
    const double closeness = is_boundary ? work.boundaries[axis][side] / width(index[axis])
                                         : (cells > 1 ? 2 : 0) / (width(position - 1) + width(position));
    const double value = grid.array(beta + axis)[face_at(grid, index, axis, position)];
    return {value, value * closeness * grid.coupling[axis], is_boundary};
  }

  /// The prolongation is linear, but the step to the next parent counts less across the tighter of a cell's two faces,
  /// and not at all across a closed one. It stops at gaps too, so that a cycle does the same on an array as on a mesh.
  AMR_DETAIL_ANYWHERE static void derive_coefficients(const Work& work, const Grid& grid) {
    each(grid, [&](const Cell& cell) {
      double sum = 0;
      double own = 1;
      for (int axis = 0; axis < D; ++axis) {
        const Face lower = face_of(work, grid, cell.index, axis, 0);
        const Face upper = face_of(work, grid, cell.index, axis, 1);
        sum += lower.conductance + upper.conductance;
        grid.array(conductance + axis)[cell.at] = lower.is_boundary ? 0 : lower.conductance;

        const int side = cell.index[axis] & 1;
        const Face outer = side == 0 ? lower : upper;
        const bool meets_gap = grid.has_gap[axis] && (side == 0 ? cell.index[axis] == 0 && work.periodic[axis]
                                                                : cell.index[axis] == grid.cells[axis] - 1);
        const double weight =
            meets_gap
                ? 0
                : 0.25 * outer.beta / std::max(std::max(lower.beta, upper.beta), std::numeric_limits<double>::min());
        grid.array(neighbour_weight + axis)[cell.at] = outer.is_boundary ? 0 : weight;
        own -= outer.is_boundary ? work.boundaries[axis][side] * weight : weight;
      }
      grid.array(diagonal)[cell.at] = sum;
      grid.array(inverse_diagonal)[cell.at] = sum > 0 ? 1 / sum : 0;
      grid.array(parent_weight)[cell.at] = own;
    });
  }
};

template <class Loops>
AMR_DETAIL_ANYWHERE void run(const Work& work) {
  work.dimensions == 2 ? Cycle<2, Loops>::run(work) : Cycle<3, Loops>::run(work);
}

void run_on_cpu(const Work& work);

}  // namespace amr::detail::dense

/// One launch. Like `amr_detail_find_gpu`, it is null unless the program asks for it when it is linked.
extern "C" [[gnu::weak]] void amr_detail_run_dense_on_gpu(amr::detail::dense::Work& work);
