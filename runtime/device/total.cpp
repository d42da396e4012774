#include <amr/detail/total.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace amr::detail {
namespace {

using Digits = std::array<std::int64_t, Total::digit_count>;

constexpr int least_exponent = -1074;

/// Leaves every digit but the last in [0, 2^32).
void carry(Digits& digits) {
  for (std::size_t i = 0; i + 1 < digits.size(); ++i) {
    digits[i + 1] += digits[i] >> Total::digit_bits;
    digits[i] = static_cast<std::uint32_t>(digits[i]);
  }
}

double rounded(Digits digits) {
  carry(digits);
  const bool negative = digits.back() < 0;
  if (negative) {
    for (std::int64_t& digit : digits) digit = -digit;
    carry(digits);
  }
  // The top three digits hold at least 65 bits. All below them only break a tie, as one more bit at the end does.
  int lowest = static_cast<int>(digits.size()) - 3;
  while (lowest > 0 && digits[lowest + 2] == 0) --lowest;
  Int128 top = 0;
  for (int i = 2; i >= 0; --i) top = (top << Total::digit_bits) | digits[lowest + i];
  for (int i = 0; i < lowest; ++i) top |= digits[i] != 0 ? 1 : 0;
  return std::ldexp(static_cast<double>(negative ? -top : top), (lowest * Total::digit_bits) + least_exponent);
}

}  // namespace

void Total::merge(const Total& other) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += other.sums[i];
  rank = std::max(rank, other.rank);
}

double Total::real(Reduction reduction) const {
  using Limits = std::numeric_limits<double>;
  if (sums[not_a_number] != 0 || (sums[plus_infinity] != 0 && sums[minus_infinity] != 0)) return Limits::quiet_NaN();
  if (reduction != Reduction::sum) {
    const Word ascending = reduction == Reduction::min ? ~rank : rank;
    return std::bit_cast<double>((ascending & top) != 0 ? ascending ^ top : ~ascending);
  }
  if (sums[plus_infinity] != 0) return Limits::infinity();
  if (sums[minus_infinity] != 0) return -Limits::infinity();
  Digits digits;
  std::copy_n(sums.begin(), digits.size(), digits.begin());
  return rounded(digits);
}

Int128 Total::whole(Reduction reduction, bool is_signed) const {
  if (reduction != Reduction::sum) {
    const Word ascending = reduction == Reduction::min ? ~rank : rank;
    return is_signed ? Int128{static_cast<std::int64_t>(ascending ^ top)} : Int128{ascending};
  }
  Int128 sum = 0;
  for (int i = 3; i >= 0; --i) sum = (sum << digit_bits) + static_cast<std::int64_t>(sums[i]);
  return sum;
}

}  // namespace amr::detail
