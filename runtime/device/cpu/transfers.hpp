// Copies, restrictions and prolongations of one job. Most jobs are a few short rows, so each picks one width of vector
// and has no loop for a remainder.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <amr/detail/transfer_rules.hpp>

namespace amr::detail::transfers {

/// A pointer that reads and writes `N` values at a time.
template <class T, int N>
struct Wide {
  using Scalar = std::remove_const_t<T>;
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias
  typedef Scalar Lanes __attribute__((vector_size(N * sizeof(T))));

  auto operator[](std::ptrdiff_t at) const {
    if constexpr (N == 1) {
      return first[at];
    } else {
      Lanes lanes;
      std::memcpy(&lanes, first + at, sizeof lanes);
      return lanes;
    }
  }
  void store(auto lanes) const { std::memcpy(first, &lanes, sizeof lanes); }

  T* first;
};

/// Reads the means of `N` pairs of neighbours.
template <class T, int N>
struct Pairs {
  auto operator[](std::ptrdiff_t at) const {
    const Wide<const T, N> values{first + at};
    if constexpr (N == 1)
      return (values[0] + values[1]) / 2;
    else
      return [&]<int... L>(std::integer_sequence<int, L...>) {
        return (__builtin_shufflevector(values[0], values[N], (2 * L)...) +
                __builtin_shufflevector(values[0], values[N], ((2 * L) + 1)...)) /
               2;
      }(std::make_integer_sequence<int, N>{});
  }
  Pairs operator+(std::ptrdiff_t step) const { return {first + step}; }

  const T* first;
};

template <class T>
inline constexpr int most_lanes = 32 / sizeof(T);

/// Calls `visit<N>()` for the widest vector that has at most `count` lanes, or for single values.
template <int N>
void with_lanes(int count, auto visit) {
  if constexpr (N > 1)
    if (count < N) return with_lanes<N / 2>(count, visit);
  visit.template operator()<N>();
}

/// Covers a row of at least `N` points with vectors, of which the last may overlap the one before.
template <int N>
void for_each_vector(std::ptrdiff_t count, auto visit) {
#pragma GCC unroll 1
  for (std::ptrdiff_t i = 0; i < count; i += N) visit(N == 1 ? i : std::min(i, count - N));
}

template <class T>
void for_each_row(const Job& job, const T* from, T* to, auto visit) {
  const auto [nx, ny, nz] = job.size;
  const auto [fx, fy, fz] = job.from.stride;
  const auto [tx, ty, tz] = job.to.stride;
  for (std::ptrdiff_t k = 0; k < nz; ++k)
    for (std::ptrdiff_t j = 0; j < ny; ++j) visit(from + (j * fy) + (k * fz), to + (j * ty) + (k * tz));
}

inline bool has_plain_rows(const Job& job) { return job.from.stride[0] == 1 && job.to.stride[0] == 1; }

/// With `N` above 1, the rows are plain.
template <int N>
std::pair<std::ptrdiff_t, std::ptrdiff_t> steps_along_row(const Job& job) {
  return {N > 1 ? 1 : job.from.stride[0], N > 1 ? 1 : job.to.stride[0]};
}

template <class T>
void copy(const Job& job, const T* from, T* to) {
  const int count = job.size[0];
  with_lanes<most_lanes<T>>(has_plain_rows(job) ? count : 1, [&]<int N>() {
    const auto steps = steps_along_row<N>(job);
    for_each_row(job, from, to, [&](const T* row, T* target) {
      for_each_vector<N>(count, [&](std::ptrdiff_t i) {
        Wide<T, N>{target + (i * steps.second)}.store(Wide<const T, N>{row}[i * steps.first]);
      });
    });
  });
}

template <int Axes, class T>
void average(const Job& job, const T* from, T* to) {
  const int count = job.size[0];
  const Index steps = job.detail;
  const std::ptrdiff_t from_step = job.from.stride[0];
  const std::ptrdiff_t to_step = job.to.stride[0];
  if (from_step != 2 || steps[0] != 1)
    return for_each_row(job, from, to, [&](const T* row, T* target) {
      for_each_vector<1>(count,
                         [&](std::ptrdiff_t i) { target[i * to_step] = averaged<Axes>(row + (i * from_step), steps); });
    });
  with_lanes<most_lanes<T>>(count, [&]<int N>() {
    for_each_row(job, from, to, [&](const T* row, T* target) {
      for_each_vector<N>(count, [&](std::ptrdiff_t i) {
        const auto means = averaged<Axes - 1>(Pairs<T, N>{row + (2 * i)}, {steps[1], steps[2]});
        if constexpr (N > 1)
          if (to_step != 1) {
            for (int lane = 0; lane < N; ++lane) target[(i + lane) * to_step] = means[lane];
            return;
          }
        Wide<T, N>{target + (i * to_step)}.store(means);
      });
    });
  });
}

/// Sets the two children of each of `N` parents along a row.
template <Operation Rule, int N, class T>
void prolong_pairs(const T* parent, std::ptrdiff_t from_step, T* to, std::ptrdiff_t to_step) {
  const auto even = prolonged<Rule>(Wide<const T, N>{parent}, from_step, false);
  const auto odd = prolonged<Rule>(Wide<const T, N>{parent}, from_step, true);
  if constexpr (N == 1) {
    to[0] = even;
    to[to_step] = odd;
  } else {
    [&]<int... L>(std::integer_sequence<int, L...>) {
      Wide<T, N>{to}.store(__builtin_shufflevector(even, odd, ((L % 2 * N) + (L / 2))...));
      Wide<T, N>{to + N}.store(__builtin_shufflevector(even, odd, ((L % 2 * N) + ((N + L) / 2))...));
    }(std::make_integer_sequence<int, N>{});
  }
}

template <Operation Rule, class T>
void prolong_along_rows(const Job& job, const T* from, T* to) {
  const bool starts_odd = job.detail[0] != 0;
  const int rest = job.size[0] - job.detail[0];
  const int pairs = rest / 2;
  with_lanes<most_lanes<T>>(has_plain_rows(job) ? pairs : 1, [&]<int N>() {
    const auto steps = steps_along_row<N>(job);
    const std::ptrdiff_t f = steps.first;
    const std::ptrdiff_t t = steps.second;
    for_each_row(job, from, to, [&](const T* row, T* target) {
      if (starts_odd) {
        *target = prolonged<Rule>(row, f, true);
        row += f, target += t;
      }
      if (pairs > 0)
        for_each_vector<N>(
            pairs, [&](std::ptrdiff_t p) { prolong_pairs<Rule, N>(row + (p * f), f, target + (2 * p * t), t); });
      if (rest % 2 != 0) target[(rest - 1) * t] = prolonged<Rule>(row + (pairs * f), f, false);
    });
  });
}

template <Operation Rule, class T>
void prolong_across_rows(const Job& job, const T* from, T* to) {
  const int count = job.size[0];
  const int children = job.size[job.axis];
  const int rows = job.size[3 - job.axis];
  const std::ptrdiff_t parent_step = job.from.stride[job.axis];
  const std::ptrdiff_t child_step = job.to.stride[job.axis];
  const std::ptrdiff_t from_row = job.from.stride[3 - job.axis];
  const std::ptrdiff_t to_row = job.to.stride[3 - job.axis];
  with_lanes<most_lanes<T>>(has_plain_rows(job) ? count : 1, [&]<int N>() {
    const auto steps = steps_along_row<N>(job);
    // Both children share most of their arithmetic.
    const auto fill = [&]<bool... Odd>(const T* parents, T* first_child) {
      for (std::ptrdiff_t row = 0; row < rows; ++row)
        for_each_vector<N>(count, [&](std::ptrdiff_t i) {
          const Wide<const T, N> parent{parents + (row * from_row) + (i * steps.first)};
          T* child = first_child + (row * to_row) + (i * steps.second);
          [&](auto... values) {
            std::ptrdiff_t number = 0;
            (Wide<T, N>{child + (number++ * child_step)}.store(values), ...);
          }(prolonged<Rule>(parent, parent_step, Odd)...);
        });
    };
    int done = job.detail[0];
    const T* parents = from + (done * parent_step);
    if (done > 0) fill.template operator()<true>(from, to);
    for (; done + 1 < children; done += 2, parents += parent_step)
      fill.template operator()<false, true>(parents, to + (done * child_step));
    if (done < children) fill.template operator()<false>(parents, to + (done * child_step));
  });
}

template <Operation Rule, class T>
void prolong(const Job& job, const T* from, T* to) {
  if (job.axis == 0)
    prolong_along_rows<Rule>(job, from, to);
  else
    prolong_across_rows<Rule>(job, from, to);
}

}  // namespace amr::detail::transfers
