// Runs tasks of jobs. A thread block takes one task at a time, and shares out the points of each job.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/platform.hpp>
#include <amr/detail/cuda/work.hpp>
#include <amr/detail/transfer_rules.hpp>

namespace amr::detail::cuda {

/// One of the threads that share a job.
struct Sharer {
  int index;
  int count;
};

/// Calls `visit(point)` for the share of a box that falls to `thread`. It divides once, and then carries.
template <class Visit>
__device__ __forceinline__ void for_each_point(Sharer thread, const Index& size, Visit visit) {
  if (thread.index >= std::int64_t{size[0]} * size[1] * size[2]) return;
  const auto split = [&](int number) {
    const int row = number / size[0];
    return Index{number - (row * size[0]), row % size[1], row / size[1]};
  };
  const Index step = split(thread.count);
  for (Index point = split(thread.index); point[2] < size[2]; point[2] += step[2]) {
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

/// The value of a job that has no loop of its own, at `point`, whose places are `from` and `to`.
template <class T>
__device__ __forceinline__ T computed(const Job& job, const T* from, const T* to, const Index& point,
                                      const BoundaryCondition& boundary) {
  switch (job.operation) {
    case Operation::reflect: {
      const double distance = (job.detail[0] + (2 * pick(point, job.axis))) * job.factor;
      return boundary.varies ? reflected(boundary, *to, *from, distance)
                             : reflected(boundary, *from, boundary.value == 0 ? 0 : distance);
    }
    case Operation::apply_dirichlet:
      return boundary.varies ? *from : boundary_value<T>(boundary);
    case Operation::add:
      return added(*to, *from, job.factor);
    case Operation::keep_divergence:
      return added(*to, divergence_share(from, job.detail), job.factor);
    default:
      return prolonged_at(job, from, point);
  }
}

/// A copy is the mean over no axes.
template <int Axes, class T>
__device__ __forceinline__ void restrict_box(Sharer thread, const Job& job, const T* from, T* to) {
  for_each_point(thread, job.size, [&](const Index& point) {
    to[distance(job.to, point)] = averaged<Axes>(from + distance(job.from, point), job.detail);
  });
}

/// The children of one cell, x fastest. All extents are constants, so the passes along the axes stay in registers.
template <Operation Rule, int Axes, class T>
__device__ __forceinline__ std::array<T, std::size_t{1} << Axes> children_of(const T* parent, const Index& stride) {
  if constexpr (Axes == 0) {
    return {*parent};
  } else {
    constexpr int reach = Rule == Operation::prolong_quartic ? 2 : (Rule == Operation::prolong_constant ? 0 : 1);
    constexpr int half = 1 << (Axes - 1);
    std::array<std::array<T, (2 * reach) + 1>, half> lines;
#pragma unroll
    for (int k = -reach; k <= reach; ++k) {
      const auto layer = children_of<Rule, Axes - 1>(parent + (k * stride[Axes - 1]), stride);
#pragma unroll
      for (int child = 0; child < half; ++child) lines[child][k + reach] = layer[child];
    }
    std::array<T, std::size_t{1} << Axes> children;
#pragma unroll
    for (int child = 0; child < 2 * half; ++child)
      children[child] = prolonged<Rule, const T*>(lines[child % half].data() + reach, 1, child >= half);
    return children;
  }
}

template <Operation Rule, int Axes, class T>
__device__ __forceinline__ void prolong_box(Sharer thread, const Job& job, const T* from, T* to) {
  const auto parents = [&](int axis) {
    return axis < Axes ? (job.detail[axis] + job.size[axis] + 1) / 2 : job.size[axis];
  };
  for_each_point(thread, {parents(0), parents(1), parents(2)}, [&](const Index& parent) AMR_DETAIL_INLINED_LAMBDA {
    const auto children = children_of<Rule, Axes>(from + distance(job.from, parent), job.from.stride);
#pragma unroll
    for (int child = 0; child < (1 << Axes); ++child) {
      const auto along = [&](int axis) {
        return axis < Axes ? (2 * parent[axis]) + ((child >> axis) & 1) - job.detail[axis] : parent[axis];
      };
      const auto is_asked = [&](int axis) { return along(axis) >= 0 && along(axis) < job.size[axis]; };
      if (is_asked(0) && is_asked(1) && is_asked(2))
        to[distance(job.to, {along(0), along(1), along(2)})] = children[child];
    }
  });
}

template <int Axes, class T>
__device__ __forceinline__ void prolong_box(Sharer thread, const Job& job, const T* from, T* to) {
  using enum Operation;
  if constexpr (std::floating_point<T>) {
    if (job.operation == prolong_quartic) return prolong_box<prolong_quartic, Axes>(thread, job, from, to);
    if (job.operation == prolong_linear) return prolong_box<prolong_linear, Axes>(thread, job, from, to);
    if (job.operation == prolong_limited) return prolong_box<prolong_limited, Axes>(thread, job, from, to);
  }
  prolong_box<prolong_constant, Axes>(thread, job, from, to);
}

/// Copies, restrictions and the prolongation of cells have compiled loops. The rarer jobs share one.
template <class T>
__device__ __forceinline__ void run_component(Sharer thread, const Job& job, const T* from, T* to,
                                              const BoundaryCondition& boundary) {
  if (job.operation == Operation::copy) return restrict_box<0>(thread, job, from, to);
  if (job.operation == Operation::average) {
    if (job.detail[1] == 0) return restrict_box<1>(thread, job, from, to);
    return job.detail[2] == 0 ? restrict_box<2>(thread, job, from, to) : restrict_box<3>(thread, job, from, to);
  }
  if (job.at_once != 0)
    return job.at_once == 2 ? prolong_box<2>(thread, job, from, to) : prolong_box<3>(thread, job, from, to);
  if (job.operation == Operation::apply_dirichlet && !boundary.dirichlet) return;
  for_each_point(thread, job.size, [&](const Index& point) {
    T* place = to + distance(job.to, point);
    *place = computed(job, from + distance(job.from, point), place, point, boundary);
  });
}

/// One job's source and target, from their first points.
template <class T>
struct Operands {
  const T* from;
  std::int64_t from_component;
  T* to;
  std::int64_t to_component;
  Sharer thread;
};

template <class T, class User>
__device__ __forceinline__ void run_job(const JobSlice& slice, Sharer thread, const Job& job, T* scratch, User user) {
  const TiedField* tied = job.field == 0 ? nullptr : slice.tied.data() + job.field - 1;
  const auto array = [&](const View& view) {
    if (view.space == Space::scratch) return Array{scratch, slice.scratch.stride};
    if (view.space == Space::inbox) return slice.inbox;
    if (view.space == Space::samples) return slice.samples;
    if (view.space == Space::target) return slice.target;
    if (view.space == Space::source) return tied ? tied->source : slice.source;
    return tied ? tied->boundary_values : slice.boundary_values;
  };
  const Array source = array(job.from);
  const Array target = array(job.to);
  const Operands<T> operands{static_cast<const T*>(source.first) + job.from.offset, source.stride,
                             static_cast<T*>(target.first) + job.to.offset, target.stride, thread};
  if (is_users(job.operation)) return user(job, operands);
#pragma unroll 1
  for (int c = 0; c < slice.element.components; ++c)
    run_component(thread, job, operands.from + (c * operands.from_component), operands.to + (c * operands.to_component),
                  (tied ? tied->boundaries : slice.boundaries)[(c * boundary_count) + job.boundary]);
}

/// Runs the share of thread block `worker`. `user(job, operands)` runs the user's transfers.
template <class T, class User>
__device__ __forceinline__ void run_tasks(const JobSlice& slice, Team team, unsigned worker, User user) {
  T* scratch = slice.scratch.first == nullptr
                   ? reinterpret_cast<T*>(team.shared())
                   : static_cast<T*>(slice.scratch.first) + (worker * slice.scratch.stride * slice.element.components);
  bool must_wait = false;
  for (std::int64_t number = worker; number < slice.task_count; number += slice.thread_blocks) {
    const Task task = slice.tasks[number];
    for (std::int64_t at = 0; at < task.job_count; ++at) {
      const Job job = task.jobs[at];
      if (slice.turn >= 0 && job.turn != slice.turn) continue;
      if (must_wait && !job.is_independent) team.barrier();
      // Each job starts on the next warp, so that small ones run side by side.
      const Sharer thread{static_cast<int>(team.rotated(static_cast<unsigned>(at))), static_cast<int>(team.count())};
      run_job(slice, thread, job, scratch, user);
      must_wait = task.job_count > 1;
    }
  }
}

}  // namespace amr::detail::cuda
