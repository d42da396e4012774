// The loops around a user's transfers. A 2D one serves a layered mesh too, a layer at a time.
#pragma once

#include <cstddef>

#include <amr/detail/work.hpp>
#include <amr/kernel.hpp>

namespace amr::detail::cpu {

/// Stores `compute(source, i, j, k)` at each point. `source` is centred on what the first point comes from.
template <class T, int D>
void transfer(const TransferRun& run, auto compute) {
  Window<T> source{static_cast<const ScalarOf<T>*>(run.from), {}, run.from_component_stride};
  for (int axis = 0; axis < 3; ++axis) source.stride[axis] = run.from_stride[axis];
  for (int k = 0; k < run.size[2]; ++k)
    for (int j = 0; j < run.size[1]; ++j)
      for (int i = 0; i < run.size[0]; ++i) {
        const T value = compute(source, i, j, k);
        auto* to = static_cast<ScalarOf<T>*>(run.to) + (std::ptrdiff_t{i} * run.to_stride[0]) +
                   (std::ptrdiff_t{j} * run.to_stride[1]) + (std::ptrdiff_t{k} * run.to_stride[2]);
        for (int c = 0; c < Components<T>::count; ++c) to[c * run.to_component_stride] = Components<T>::at(value, c);
      }
}

template <class T, int D>
void prolong(const TransferRun& run, auto function) {
  transfer<T, D>(run, [&](const Window<T>& coarse, int i, int j, int k) {
    const Index fine{run.parity[0] + i, run.parity[1] + j, run.parity[2] + k};
    return function(In<T, D>(coarse.shifted(fine[0] / 2, fine[1] / 2, D == 3 ? fine[2] / 2 : k)), Child<D>(fine));
  });
}

template <class T, int D>
void restrict(const TransferRun& run, auto function) {
  transfer<T, D>(run, [&](const Window<T>& fine, int i, int j, int k) {
    return function(In<T, D>(fine.shifted(2 * i, 2 * j, D == 3 ? 2 * k : k)));
  });
}

}  // namespace amr::detail::cpu
