// The jobs of a user's transfers.
#pragma once

#include <amr/detail/cuda/fields.hpp>
#include <amr/detail/cuda/jobs.hpp>
#include <amr/kernel.hpp>

namespace amr::detail::cuda {

/// Runs tasks in which `function(source, child)` computes each point of a user's job.
template <Operation Kind, class T, int D, class Function>
__device__ __forceinline__ void transfer(const JobSlice& slice, Team team, Function function) {
  using S = ScalarOf<T>;
  run_tasks<S>(slice, team, team.block(), [&](const Job& job, const Operands<S>& operands) AMR_DETAIL_INLINED_LAMBDA {
    for_each_point(operands.thread, job.size, [&](const Index& point) AMR_DETAIL_INLINED_LAMBDA {
      const Index fine{job.detail[0] + point[0], job.detail[1] + point[1], job.detail[2] + point[2]};
      const Index centre = Kind == Operation::user_prolong
                               ? Index{fine[0] / 2, fine[1] / 2, D == 3 ? fine[2] / 2 : point[2]}
                               : Index{2 * point[0], 2 * point[1], D == 3 ? 2 * point[2] : point[2]};
      const auto source =
          strided<T, D>(operands.from + distance(job.from, centre), job.from.stride, operands.from_component);
      const T value = function(source.in(), Child<D>(fine));
#pragma unroll
      for (int c = 0; c < Components<T>::count; ++c)
        operands.to[distance(job.to, point) + (c * operands.to_component)] = Components<T>::at(value, c);
    });
  });
}

}  // namespace amr::detail::cuda
