// The particles of the race in amrex/README.md. Every contestant starts from these.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace bench {

inline constexpr int swarm_cells = 128;
inline constexpr std::int64_t swarm_size = 10'000'000;
/// The fastest then move a quarter of a cell along each axis in a step.
inline constexpr double swarm_dt = 0.25 / swarm_cells;
/// The steps that are timed together, with one sort.
inline constexpr int swarm_steps = 32;

struct Body {
  std::array<double, 3> position;
  std::array<double, 3> velocity;
  double mass;
};

inline Body body_at_start(std::int64_t number) {
  std::uint64_t state = 6 * number * 0x9e3779b97f4a7c15U;
  const auto chance = [&] {
    std::uint64_t bits = state += 0x9e3779b97f4a7c15U;
    for (const std::uint64_t factor : {0xbf58476d1ce4e5b9U, 0x94d049bb133111ebU})
      bits = (bits ^ (bits >> 31U)) * factor;
    return static_cast<double>(bits >> 11U) * 0x1p-53;
  };
  return {
      {chance(), chance(), chance()}, {(2 * chance()) - 1, (2 * chance()) - 1, (2 * chance()) - 1}, 1.0 / swarm_size};
}

/// Each component varies along the next axis. It takes that index of a cell.
inline double acceleration_in(int cell) { return std::sin(2 * std::numbers::pi * (cell + 0.5) / swarm_cells); }

}  // namespace bench
