// Finds what a plain function really reads and writes, by calling it on many random points.
#pragma once

#include <cstdio>
#include <random>
#include <set>

#include "random/plain.hpp"

namespace plain {

/// Prints a line `kernel field component dx dy dz` for each read of a, b or c and each change of v or w.
inline void trace(const char* name, void (*kernel)(Call&)) {
  constexpr int calls = 200;
  std::mt19937 bits(1);
  const auto small = [&] { return static_cast<int>(bits() % 9) - 4; };
  std::set<std::array<int, 5>> uses;
  Call call;
  call.read = [&](int field, const model::Index& offset, int component) {
    uses.insert({field, component, offset[0], offset[1], offset[2]});
    return small();
  };
  for (int number = 0; number < calls; ++number) {
    for (model::Value& output : call.outputs)
      for (model::Number& component : output) component = small();
    const auto before = call.outputs;
    call.index[0] = static_cast<int>(bits() % 64);
    call.level = number % 2;
    call.n = small();
    call.m = bits();
    kernel(call);
    for (int output = 0; output < 2; ++output)
      for (int component = 0; component < 3; ++component)
        if (call.outputs[output][component] != before[output][component]) uses.insert({3 + output, component});
  }
  for (const auto& [field, component, x, y, z] : uses)
    std::printf("%s %c %d %d %d %d\n", name, "abcvw"[field], component, x, y, z);
}

}  // namespace plain
