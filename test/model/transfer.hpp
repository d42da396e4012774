// The built-in copies between levels, along one axis.
#pragma once

#include <cstdint>
#include <functional>

#include "model/number.hpp"

namespace model {

enum class Transfer : std::uint8_t { high_order, linear, limited, constant };

/// Reads the other level, so many points away from the parent or from the lower child.
using Line = std::function<Number(int)>;

/// `side` is -1 for an even fine index and +1 for an odd one.
Number prolong_line(const Line& u, int side, bool nodal, Transfer transfer);

Number restrict_line(const Line& u, bool nodal, Scalar scalar);

}  // namespace model
