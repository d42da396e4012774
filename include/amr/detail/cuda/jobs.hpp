// Runs tasks of jobs. A thread block takes one task at a time, and shares out the points of each job.
#pragma once

#include <concepts>
#include <cstdint>

#include <amr/detail/cuda/api.hpp>
#include <amr/detail/cuda/work.hpp>
#include <amr/detail/transfer_rules.hpp>

namespace amr::detail::cuda {

/// Calls `visit(point)` for this thread's share of a box. It divides once, and then carries.
template <class Visit>
__device__ __forceinline__ void for_each_point(const Index& size, Visit visit) {
  const auto split = [&](int number) {
    const int row = number / size[0];
    return Index{number - (row * size[0]), row % size[1], row / size[1]};
  };
  const Index step = split(static_cast<int>(blockDim.x));
  for (Index point = split(static_cast<int>(threadIdx.x)); point[2] < size[2]; point[2] += step[2]) {
    visit(point);
    point[0] += step[0];
    point[1] += step[1];
    if (point[0] >= size[0]) point[0] -= size[0], ++point[1];
    if (point[1] >= size[1]) point[1] -= size[1], ++point[2];
  }
}

__device__ inline std::int64_t distance(const View& view, const Index& point) {
  return (std::int64_t{point[0]} * view.stride[0]) + (std::int64_t{point[1]} * view.stride[1]) +
         (std::int64_t{point[2]} * view.stride[2]);
}

/// `point[axis]`, without an index that would move the point out of registers.
__device__ inline int pick(const Index& point, int axis) {
  return axis == 0 ? point[0] : (axis == 1 ? point[1] : point[2]);
}

template <class T>
__device__ __forceinline__ T prolonged_at(const Job& job, const T* from, const Index& point) {
  const int stride = pick(job.from.stride, job.axis);
  const int fine = pick(point, job.axis) + job.detail[0];
  const T* parent = from + (std::int64_t{(fine >> 1) - pick(point, job.axis)} * stride);
  const bool odd = (fine & 1) != 0;
  if constexpr (std::floating_point<T>) {
    using enum Operation;
    if (job.operation == prolong_quartic) return prolonged<prolong_quartic>(parent, stride, odd);
    if (job.operation == prolong_linear) return prolonged<prolong_linear>(parent, stride, odd);
    if (job.operation == prolong_limited) return prolonged<prolong_limited>(parent, stride, odd);
    if (job.operation == prolong_cubic) return prolonged<prolong_cubic>(parent, stride, odd);
    if (job.operation == prolong_midpoint) return prolonged<prolong_midpoint>(parent, stride, odd);
  }
  return *parent;
}

/// A built-in job's value at `point`, whose places are `from` and `to`.
template <class T>
__device__ __forceinline__ T computed(const Job& job, const T* from, const T* to, const Index& point,
                                      const Wall& wall) {
  switch (job.operation) {
    case Operation::copy:
      return *from;
    case Operation::reflect: {
      const double distance = (job.detail[0] + (2 * pick(point, job.axis))) * job.factor;
      return wall.varies ? reflected(wall, *to, *from, distance)
                         : reflected(wall, *from, wall.value == 0 ? 0 : distance);
    }
    case Operation::pin:
      return wall.varies ? *from : wall_value<T>(wall);
    case Operation::add:
      return added(*to, *from, job.factor);
    case Operation::average:
      if (job.detail[1] == 0) return averaged<1>(from, job.detail);
      return job.detail[2] == 0 ? averaged<2>(from, job.detail) : averaged<3>(from, job.detail);
    default:
      return prolonged_at(job, from, point);
  }
}

/// One job's source and target, from their first points.
template <class T>
struct Operands {
  const T* from;
  std::int64_t from_component;
  T* to;
  std::int64_t to_component;
};

template <class T, class User>
__device__ __forceinline__ void run_job(const JobSlice& slice, const Job& job, T* scratch, User user) {
  const auto array = [&](const View& view) {
    if (view.space == Space::scratch) return Array{scratch, slice.scratch.stride};
    if (view.space == Space::inbox) return slice.inbox;
    return view.space == Space::source ? slice.source
                                       : (view.space == Space::target ? slice.target : slice.wall_values);
  };
  const Array source = array(job.from);
  const Array target = array(job.to);
  const Operands<T> operands{static_cast<const T*>(source.first) + job.from.offset, source.stride,
                             static_cast<T*>(target.first) + job.to.offset, target.stride};
  if (is_users(job.operation)) return user(job, operands);
  for (int c = 0; c < slice.element.components; ++c) {
    const Wall wall = slice.walls[(c * wall_count) + job.wall];
    if (job.operation == Operation::pin && !wall.dirichlet) continue;
    const T* from = operands.from + (c * operands.from_component);
    T* to = operands.to + (c * operands.to_component);
    for_each_point(job.size, [&](const Index& point) {
      T* place = to + distance(job.to, point);
      *place = computed(job, from + distance(job.from, point), place, point, wall);
    });
  }
}

/// Runs the share of thread block `worker`. `user(job, operands)` runs the user's transfers.
template <class T, class User>
__device__ __forceinline__ void run_tasks(const JobSlice& slice, unsigned worker, User user) {
  T* scratch = static_cast<T*>(slice.scratch.first) + (worker * slice.scratch.stride * slice.element.components);
  bool must_wait = false;
  for (std::int64_t number = worker; number < slice.task_count; number += slice.thread_blocks) {
    const Task task = slice.tasks[number];
    for (std::int64_t at = task.first; at < task.last; ++at) {
      const Job job = slice.jobs[at];
      if (slice.turn >= 0 && job.turn != slice.turn) continue;
      if (must_wait) __syncthreads();
      run_job(slice, job, scratch, user);
      must_wait = task.last - task.first > 1;
    }
  }
}

}  // namespace amr::detail::cuda
