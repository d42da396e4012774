#include "les/tracers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include <amr/app/noise.hpp>

namespace les {
namespace {

std::vector<double> read_release_box(const amr::app::RunFile& file, const Grid& grid) {
  amr::app::Names ends{"x0", "x1", "y0", "y1", "z0", "z1"};
  ends.resize(2 * static_cast<std::size_t>(grid.dimensions));
  std::vector<double> box = file.numbers_or("auto", "tracers.box", ends, {0, 1e30});
  for (std::size_t end = 0; end < ends.size(); end += 2) {
    if (box.size() == end) box.insert(box.end(), {0, grid.size[end / 2]});
    if (box[end] > box[end + 1] || box[end + 1] > grid.size[end / 2])
      file.reject({"tracers.box", "mesh.size"},
                  fmt::format("'tracers.box' needs {} <= {} <= {}, the size of the domain", ends[end], ends[end + 1],
                              grid.size[end / 2]));
  }
  return box;
}

}  // namespace

template <int D>
Tracers<D>::Tracers(Flow<D>& flow, const amr::app::RunFile& file)
    : flow_(&flow),
      particles_(flow.mesh(), "tracers"),
      box_(read_release_box(file, flow.settings().grid)),
      count_(file.integer("tracers.count", {1, 1e8})),
      interval_(file.real_or("none", "tracers.interval", {1e-9, 1e30})) {
  for (int axis = 0; axis < D; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper}) {
      const Wall wall = flow.settings().sides.walls[axis][static_cast<int>(side)];
      if (wall == Wall::open)
        particles_.set_boundary(axis, side, amr::absorbing());
      else if (wall != Wall::periodic)
        particles_.set_boundary(axis, side, amr::reflecting(&Tracer<D>::velocity));
    }
  release();
}

template <int D>
void Tracers<D>::after_step() {
  const double before = std::exchange(time_, flow_->time());
  move(time_ - before);
  // Rounding in the time must not put a release off by a step.
  const auto due_by = [&](double time) { return std::floor((time / *interval_) + 1e-9); };
  if (interval_ && due_by(time_) > due_by(before)) release();
}

template <int D>
void Tracers<D>::release() {
  std::vector<Tracer<D>> released(count_, {{}, {}, time_});
  for (int number = 0; number < count_; ++number)
    for (int axis = 0; axis < D; ++axis)
      released[number].position[axis] =
          std::lerp(box_[2 * axis], box_[(2 * axis) + 1], (amr::app::noise_at({number, axis, releases_, 0}) + 1) / 2);
  ++releases_;
  particles_.add(released);
  move(0);
}

template <int D>
void Tracers<D>::move(double dt) {
  const Fields<D>& f = flow_->fields();
  follow<D>(particles_, f.velocity[0], f.velocity[1], f.velocity[2], f.fluid, dt);
}

template class Tracers<2>;
template class Tracers<3>;

}  // namespace les
