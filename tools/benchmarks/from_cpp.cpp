// Prints the seconds that the calls of from_python.py take in C++.
#include <chrono>
#include <cstdio>

#include "kernels.amr.hpp"

namespace {

template <class Call>
void time_calls(Call call) {
  constexpr int calls = 200'000;
  const auto start = std::chrono::steady_clock::now();
  for (int at = 0; at < calls; ++at) call();
  std::printf("%g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls);
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .device = amr::Device::cpu});
  amr::Field<double, 2> u(mesh, "u"), next(mesh, "next");
  time_calls([&] { front::step(u, next, 0.001); });
  time_calls([&] { front::step(u, next, 0.001); });
  time_calls([&] { front::area(u); });
  time_calls([&] { swap(u, next); });
}
