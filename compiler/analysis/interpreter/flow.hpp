// How a real number comes from a kernel's inputs.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace amrcc {

/// A set of the numbers, tables and fields that could be the time step, as bits.
using ArgumentSet = std::uint64_t;

/// In `u() - dt * (f(1) - f()) / h`, the number uses `dt`. One path leads to it from `u` through nothing, and one
/// from `f` through `dt`. Paths may be missing, but none lacks an argument that it leads through.
struct Flow {
  struct Path {
    int source;           ///< a field's number among the parameters, or after those, a flux's among the stages
    ArgumentSet through;  ///< those on which a factor or a divisor on the way depends

    friend auto operator<=>(const Path&, const Path&) = default;
  };

  ArgumentSet uses = 0;
  std::vector<Path> paths{};  ///< sorted
  ArgumentSet factors = 0;    ///< of which it is surely a multiple. Zero is a multiple of all.

  static Flow zero() { return {.factors = ~ArgumentSet{0}}; }

  friend bool operator==(const Flow&, const Flow&) = default;
};

/// Of a sum or a choice.
Flow combined(Flow a, const Flow& b);
Flow product(const Flow& a, const Flow& b);
Flow quotient(const Flow& a, const Flow& b);

}  // namespace amrcc
