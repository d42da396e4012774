#pragma once

#include <array>
#include <cstdint>

namespace elements {

using Doubles = std::array<double, 2>;
using Floats = std::array<float, 3>;
using Ints = std::array<std::int32_t, 3>;
using Longs = std::array<std::int64_t, 2>;

}  // namespace elements
