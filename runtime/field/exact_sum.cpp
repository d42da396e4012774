#include "field/exact_sum.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include <amr/detail/work.hpp>

namespace amr::detail {
namespace {

constexpr int digit_bits = 32;
constexpr std::int64_t digit_mask = 0xffffffff;
constexpr int fraction_bits = 52;
constexpr int least_exponent = -1074;

/// Leaves every digit but the last in [0, 2^32).
template <class Digits>
void carry(Digits& digits) {
  for (std::size_t i = 0; i + 1 < digits.size(); ++i) {
    digits[i + 1] += digits[i] >> digit_bits;
    digits[i] &= digit_mask;
  }
}

}  // namespace

void ExactSum::add(double value) {
  if (!std::isfinite(value)) {
    not_finite_ += value;
    return;
  }
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto exponent = static_cast<int>((bits >> fraction_bits) & 0x7ff);
  const std::uint64_t hidden_bit = std::uint64_t{1} << fraction_bits;
  const std::uint64_t mantissa = (bits & (hidden_bit - 1)) | (exponent > 0 ? hidden_bit : 0);
  const int position = exponent > 0 ? exponent - 1 : 0;
  Int128 shifted = Int128{mantissa} << (position % digit_bits);
  for (int i = position / digit_bits; shifted != 0; ++i, shifted >>= digit_bits) {
    const auto digit = static_cast<std::int64_t>(shifted & digit_mask);
    digits_[i] += std::signbit(value) ? -digit : digit;
  }
}

double ExactSum::rounded() const {
  if (std::isnan(not_finite_)) return std::numeric_limits<double>::quiet_NaN();
  if (not_finite_ != 0) return not_finite_;
  auto digits = digits_;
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
  for (int i = 2; i >= 0; --i) top = (top << digit_bits) | digits[lowest + i];
  for (int i = 0; i < lowest; ++i) top |= digits[i] != 0 ? 1 : 0;
  return std::ldexp(static_cast<double>(negative ? -top : top), (lowest * digit_bits) + least_exponent);
}

}  // namespace amr::detail
