// The arithmetic that both contestants run.
#pragma once

namespace bench {

constexpr double rough_start(int i, int j, int k) { return ((7 * i + 13 * j + 29 * k) % 101 * 0.01) - 0.5; }

template <class Stencil>
constexpr auto seven_point(Stencil u) {
  constexpr auto rate = static_cast<decltype(u(0, 0, 0) + 0)>(0.1);
  return u(0, 0, 0) +
         rate * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1) - 6 * u(0, 0, 0));
}

}  // namespace bench
