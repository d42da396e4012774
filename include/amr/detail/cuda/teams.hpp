// OpenMP offload. A launch is one target region, whose teams take thread blocks in turn. See platform.hpp.
#pragma once

#include <omp.h>

#include <cmath>
#include <cstddef>
#include <type_traits>

#if !defined(__NVPTX__) && !defined(__AMDGCN__)
#include <amr/detail/float_mode.hpp>
#endif

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are CUDA's
#undef __host__
#undef __device__
#undef __global__
#undef __forceinline__
#undef __launch_bounds__
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline AMR_DETAIL_INLINED
#define __launch_bounds__(...)
#define AMR_DETAIL_THREAD_WITH(...) const __VA_ARGS__& __restrict__ work, const ::amr::detail::cuda::Thread this_thread
#define AMR_DETAIL_TEAM_WITH(...) const __VA_ARGS__& __restrict__ work, const ::amr::detail::cuda::Team this_thread
#define AMR_DETAIL_THREAD_BEGINS static_cast<void>(this_thread)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

namespace amr::detail::cuda {

/// One of OpenMP's own threads.
struct Team {
  [[nodiscard]] unsigned block() const { return thread_block; }
  static unsigned index() { return omp_get_thread_num(); }
  static unsigned count() { return omp_get_num_threads(); }
  static unsigned rotated(unsigned /*warps*/) { return index(); }
  [[nodiscard]] std::byte* shared() const { return memory; }
  static void barrier() {
#pragma omp barrier
  }

  unsigned thread_block;
  std::byte* memory;
};

/// One turn of a team's loop over the threads of a thread block.
struct Thread {
  [[nodiscard]] unsigned block() const { return team.thread_block; }
  [[nodiscard]] unsigned index() const { return turn; }
  [[nodiscard]] unsigned count() const { return turns; }
  [[nodiscard]] std::byte* shared() const { return team.memory; }
  /// The end of a phase takes its place.
  static void barrier() {}
  [[nodiscard]] bool is_in(Phase asked) const { return phase == asked; }

  Team team;
  unsigned turn;
  unsigned turns;
  Phase phase;
};

template <class Parameters, class Seat>
Parameters parameters_of(void (*kernel)(const Parameters&, Seat));

template <auto Kernel, class Parameters>
__forceinline__ void run_thread_block(const Parameters& work, const Team& team, unsigned threads) {
  if constexpr (std::is_invocable_v<decltype(Kernel), Parameters, Team>) {
    Kernel(work, team);
    Team::barrier();
  } else {
    const CellHead* head = nullptr;
    if constexpr (requires { work.head; }) head = &work.head;
    if constexpr (requires { work.cells.head; }) head = &work.cells.head;
    const Phase first = head != nullptr && head->fills_boundaries ? Phase::boundaries : Phase::cells;
    const Phase last = head != nullptr && head->totals != nullptr ? Phase::totals : Phase::cells;
#pragma unroll 1
    for (auto phase = static_cast<int>(first); phase <= static_cast<int>(last); ++phase) {
#pragma unroll 1
      for (unsigned turn = Team::index(), step = Team::count(); turn < threads; turn += step)
        Kernel(work, Thread{team, turn, threads, static_cast<Phase>(phase)});
      if (first != last) Team::barrier();
    }
  }
}

template <auto Kernel, class Parameters>
void run_teams(const void* parameters, const TeamLaunch& launch) {
  const unsigned thread_blocks = launch.thread_blocks;
  const unsigned threads = launch.threads;
  std::byte* shared = launch.shared;
  const std::size_t shared_bytes = launch.shared_bytes;
  const int team_threads = launch.team_threads;
#pragma omp target teams device(launch.device) num_teams(launch.teams) thread_limit(team_threads) \
    is_device_ptr(parameters, shared)
#pragma omp parallel
  {
#if !defined(__NVPTX__) && !defined(__AMDGCN__)
    const KernelFloatMode mode;
#endif
    const unsigned team = omp_get_team_num();
    for (unsigned block = team, teams = omp_get_num_teams(); block < thread_blocks; block += teams)
      run_thread_block<Kernel>(*static_cast<const Parameters*>(parameters), {block, shared + (team * shared_bytes)},
                               threads);
  }
}

template <auto Kernel>
const void* address_of() {
  using Parameters = decltype(parameters_of(Kernel));
  static constexpr Call call{.parameter_bytes = sizeof(Parameters), .run_teams = run_teams<Kernel, Parameters>};
  return &call;
}

}  // namespace amr::detail::cuda
