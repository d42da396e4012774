#include "solver/dense_grids.hpp"

#include <algorithm>
#include <vector>

#include "device/profile.hpp"
#include "fail.hpp"
#include "solver/coarsening.hpp"

namespace amr::detail {
namespace {

/// The doubles in a cache line.
constexpr int alignment = 8;

}  // namespace

bool fits_dense_arrays(const stencils::Extent& extent) { return volume(extent.cells) <= dense::most_cells; }

DenseGrids::DenseGrids(const FieldState& like, int level, stencils::Extent extent,
                       std::span<const stencils::Step> sweeps)
    : mesh_(like.mesh().get()), level_(level), first_grid_(mesh_->domain(), level, 0, 1) {
  work_.dimensions = mesh_->domain().dimensions;
  work_.periodic = extent.periodic;
  work_.boundaries = extent.boundaries;
  for (const stencils::Step& step : sweeps)
    work_.passes.at(work_.pass_count++) = {-step.relaxation, step.resting_colour};
  mesh_->comm().begin("the coarsest grids");
  mesh_->comm().together(explained([] { return "Poisson: out of memory for the coarsest grids"; },
                                   [&] {
                                     lay_out(extent);
                                     scatter_ = plans_between_grids(like).fill_from(first_grid_);
                                   }));
}

void DenseGrids::lay_out(stencils::Extent extent) {
  // The arrays of the first grid have room for the cells that its mesh has beyond it. Those stay zero.
  Index shape = first_grid_.shape();
  std::size_t size = alignment;
  for (bool is_last = false; !is_last; extent = halved(extent, work_.dimensions), shape = extent.cells) {
    const int depth = work_.grid_count++;
    const std::int64_t points = volume(closed_size(shape, (1U << work_.dimensions) - 1));
    dense::Grid& grid = work_.grids.at(depth);
    // An odd number of cache lines, so that the arrays do not share cache sets.
    grid.array_stride = static_cast<int>(((points / alignment) + 1) | 1) * alignment;
    grid.cells = extent.cells;
    grid.strides = {1, shape[0], shape[0] * shape[1]};
    grid.last_width = extent.last_width;
    grid.wraps_x = extent.periodic[0];
    for (int axis = 0; axis < work_.dimensions; ++axis) {
      const double spacing = mesh_->domain().spacing(axis, level_) * (1 << depth);
      grid.has_gap[axis] = extent.unused[axis] > 0;
      grid.coupling[axis] = 1 / (spacing * spacing);
    }
    size += grid.array_stride * dense::quantity_count;
    is_last = grid.count() == 1;
  }
  arrays_ = mesh_->backend().allocate(size * sizeof(double));
  double* next = reinterpret_cast<double*>(arrays_.get()) + alignment;
  for (dense::Grid& grid : std::span(work_.grids).first(work_.grid_count)) {
    grid.arrays = next;
    next = grid.array(dense::quantity_count);
  }
}

/// The plan has a task for each root of the mesh, so that they run side by side.
void DenseGrids::gather(FieldState& field, int quantity, const Index& strides) {
  const dense::Grid& grid = work_.grids[0];
  auto found = gathers_.find(field.scheme());
  if (found == gathers_.end()) {
    const Domain& domain = mesh_->domain();
    std::vector<Excerpt> excerpts;
    for (int number = 0; has_blocks() && number < domain.root_count(); ++number) {
      Box box = domain.region(domain.root(number), level_);
      for (int axis = 0; axis < 3; ++axis)
        if (box.upper(axis) >= grid.cells[axis])
          box.size[axis] = grid.cells[axis] + (has(field.scheme().nodal, axis) ? 1 : 0) - box.lower[axis];
      if (std::ranges::min(difference(grid.cells, box.lower)) > 0)
        excerpts.push_back({level_, box, View{0, strides, Space::target}.moved(box.lower)});
    }
    found = gathers_.emplace(field.scheme(), plans_between_grids(field).extract(excerpts)).first;
  }
  field.sync_nodes();
  mesh_->run(field.batch(found->second, field.values().array(), {grid.array(quantity), 0}));
}

void DenseGrids::run(dense::Task task) {
  if (!has_blocks()) return;
  work_.task = task;
  if (mesh_->backend().kind() == Device::cpu) return dense::run_on_cpu(work_);
  if (amr_detail_run_dense_on_gpu == nullptr)
    fail("Poisson: it was linked without its GPU code. Run on the CPU, with AMR_DEVICE=cpu");
  amr_detail_run_dense_on_gpu(work_);
}

void DenseGrids::set_coefficients(std::span<FieldState* const> beta) {
  const Timed timed(mesh_->backend(), "(coarsest grids)");
  mesh_->comm().begin("beta on the coarsest grids");
  mesh_->comm().or_abort([&] {
    const dense::Grid& grid = work_.grids[0];
    for (int axis = 0; axis < std::ssize(beta); ++axis)
      gather(*beta[axis], dense::beta + axis, {1, grid.face_place(0, 1, 0), grid.face_place(0, 0, 1)});
    run(beta.empty() ? dense::Task::take_beta_of_one : dense::Task::take_beta);
  });
}

void DenseGrids::solve(FieldState& f, FieldState& p) {
  const Timed timed(mesh_->backend(), "(coarsest grids)");
  mesh_->comm().begin("a cycle on the coarsest grids");
  mesh_->comm().or_abort([&] {
    const dense::Grid& grid = work_.grids[0];
    gather(f, dense::source, grid.strides);
    run(dense::Task::cycle);
    mesh_->run(p.batch(scatter_, {grid.array(dense::solution), 0}, p.values().array()));
    p.changed();
  });
}

}  // namespace amr::detail
