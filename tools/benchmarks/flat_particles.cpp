#include "flat_particles.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

/// The lower corner of the cloud, counted from the ghost cell, and the weights of the upper one.
struct Cloud {
  explicit Cloud(const std::array<double, 3>& position) {
    for (int axis = 0; axis < 3; ++axis) {
      const double at = (position[axis] * swarm_cells) + 0.5;
      first[axis] = static_cast<int>(at);
      weight[axis] = at - first[axis];
    }
  }

  std::array<int, 3> first{};
  std::array<double, 3> weight{};
};

}  // namespace

template <class T>
T* FlatSwarm::allocate(std::size_t count) {
  return reinterpret_cast<T*>(
      memory_.emplace_back(amr::detail::select_backend(amr::Device::cpu).allocate(count * sizeof(T))).get());
}

FlatSwarm::FlatSwarm()
    : bodies_(allocate<Numbered>(swarm_size)),
      acceleration_(allocate<std::array<double, 3>>(points)),
      grids_(allocate<double>(points * omp_get_max_threads())) {
  for (std::int64_t number = 0; number < swarm_size; ++number) bodies_[number] = {body_at_start(number), number};
  for (int k = -1; k <= swarm_cells; ++k)
    for (int j = -1; j <= swarm_cells; ++j)
      for (int i = -1; i <= swarm_cells; ++i)
        acceleration_[at(i, j, k)] = {acceleration_in(j), acceleration_in(k), acceleration_in(i)};
}

void FlatSwarm::sort() {
  const auto key = [](const Numbered& each) {
    const auto [i, j, k] = Cloud(each.body.position).first;
    return (k * plane) + (j * row) + i;
  };
  const std::vector unsorted(bodies_, bodies_ + swarm_size);
  std::vector<std::int64_t> starts(points + 1);
  for (const Numbered& each : unsorted) ++starts[key(each) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Numbered& each : unsorted) bodies_[starts[key(each)]++] = each;
}

void FlatSwarm::push() {
#pragma omp parallel for
  for (std::int64_t number = 0; number < swarm_size; ++number) {
    Body& body = bodies_[number].body;
    const Cloud cloud(body.position);
    const auto* first = acceleration_ + (cloud.first[2] * plane) + (cloud.first[1] * row) + cloud.first[0];
    for (int axis = 0; axis < 3; ++axis) {
      const auto blend = [&](int along, double lower, double upper) {
        return lower + (cloud.weight[along] * (upper - lower));
      };
      const auto in_row = [&](std::ptrdiff_t at) { return blend(0, first[at][axis], first[at + 1][axis]); };
      const auto in_plane = [&](std::ptrdiff_t at) { return blend(1, in_row(at), in_row(at + row)); };
      body.velocity[axis] += swarm_dt * blend(2, in_plane(0), in_plane(plane));
      double& position = body.position[axis] += swarm_dt * body.velocity[axis];
      if (position < 0 || position >= 1) [[unlikely]]
        position += position < 0 ? 1 : -1;
    }
  }
}

// A thread's particles lie in few planes, and only those of its grid are added up. The rest of it stays zero.
void FlatSwarm::deposit() {
  std::vector<std::array<bool, row>> is_touched(omp_get_max_threads());
#pragma omp parallel
  {
#pragma omp for
    for (std::ptrdiff_t k = 0; k < row; ++k) std::fill_n(grids_ + (k * plane), plane, 0.0);
    double* own = grids_ + (omp_get_thread_num() * points);
    std::array<bool, row> touched{};
#pragma omp for nowait
    for (std::int64_t number = 0; number < swarm_size; ++number) {
      const Body& body = bodies_[number].body;
      const Cloud cloud(body.position);
      const auto [x, y, z] = cloud.weight;
      const double density = body.mass * swarm_cells * swarm_cells * swarm_cells;
      double* first = own + (cloud.first[2] * plane) + (cloud.first[1] * row) + cloud.first[0];
      touched[cloud.first[2]] = true;
      for (int corner = 0; corner < 4; ++corner) {
        const double part = density * (corner < 2 ? 1 - z : z) * (corner % 2 == 0 ? 1 - y : y);
        double* pair = first + (corner / 2 * plane) + (corner % 2 * row);
        pair[0] += part * (1 - x);
        pair[1] += part * x;
      }
    }
    is_touched[omp_get_thread_num()] = touched;
#pragma omp barrier
#pragma omp for schedule(static, 1)
    for (std::ptrdiff_t k = 0; k < row; ++k)
      for (std::ptrdiff_t thread = 1; thread < std::ssize(is_touched); ++thread)
        if (is_touched[thread][k] || (k > 0 && is_touched[thread][k - 1]))
          for (std::ptrdiff_t at = k * plane; at < (k + 1) * plane; ++at)
            grids_[at] += std::exchange(grids_[(thread * points) + at], 0);
  }
  for (const auto [across, first, second] :
       {std::array<std::ptrdiff_t, 3>{1, row, plane}, {row, 1, plane}, {plane, 1, row}})
    for (std::ptrdiff_t b = 0; b < row; ++b)
      for (std::ptrdiff_t a = 0; a < row; ++a) {
        double* line = grids_ + (a * first) + (b * second);
        line[swarm_cells * across] += line[0];
        line[across] += line[(swarm_cells + 1) * across];
      }
}

}  // namespace bench
