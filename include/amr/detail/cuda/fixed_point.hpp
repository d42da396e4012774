// A GPU adds the deposits of a block as integers, so that their order cannot matter. A trial run of the function first
// finds the bounds from which the unit follows.
#pragma once

#include <bit>
#include <cstdint>

#include <amr/detail/total.hpp>

namespace amr::detail::cuda {

/// The two words of a point count units, and fractions of one.
struct FixedPoint {
  /// `most` holds the bits of the greatest magnitude, and no point takes more than `terms` parts.
  AMR_DETAIL_ANYWHERE FixedPoint(Total::Word most, Total::Word terms) {
    const int room = 62 - static_cast<int>(std::bit_width(terms));
    const int exponent = room - 1 - (static_cast<int>(most >> 52U) - 1023);
    per_amount = power_of_two(exponent < 1022 ? exponent : 1022);
    per_unit = power_of_two(room);
  }

  [[nodiscard]] AMR_DETAIL_ANYWHERE double amount_of(const Total::Word* words) const {
    const auto signed_word = [&](int at) { return static_cast<double>(static_cast<std::int64_t>(words[at])); };
    return (signed_word(0) + (signed_word(1) / per_unit)) / per_amount;
  }

  double per_amount;  ///< units
  double per_unit;    ///< fractions

 private:
  AMR_DETAIL_ANYWHERE static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
  }
};

}  // namespace amr::detail::cuda
