// One component of a reduction over a mesh. It is kept in integers, so the order of its parts cannot matter.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

/// It starts as zeros, and takes up to 2^30 parts.
struct Total {
  /// As CUDA's atomics spell it. Sums wrap, and are read as signed.
  using Word = unsigned long long;
  static constexpr int digit_bits = 32;
  static constexpr int digit_count = 68;
  /// The words after the digits count these.
  enum Special : int { not_a_number = digit_count, plus_infinity, minus_infinity, sum_count };

  /// Digit `i` counts units of 2^(32 i), times 2^-1074 for reals. Carries wait in the upper halves.
  std::array<Word, sum_count> sums;
  /// Grows with a maximum, and as a minimum falls.
  Word rank;

  /// `words.add(word, n)` and `words.raise(word, n)` change a word, atomically if need be.
  template <class Words>
  AMR_DETAIL_ANYWHERE void take(const Partial& part, Reduction reduction, const ResultType& type, Words words) {
    const bool is_real = !type.element.integer;
    if (is_real && part.real != part.real) return words.add(sums[not_a_number], 1);
    if (reduction != Reduction::sum) {
      const Word ascending = is_real ? rank_of(part.real) : static_cast<Word>(part.whole) ^ (type.is_signed ? top : 0);
      return words.raise(rank, reduction == Reduction::min ? ~ascending : ascending);
    }
    if (!is_real) return add_digits(part.whole < 0 ? -part.whole : part.whole, 0, part.whole < 0, words);

    constexpr int fraction_bits = 52;
    const auto bits = std::bit_cast<Word>(part.real);
    const auto exponent = static_cast<int>((bits >> fraction_bits) & 0x7ff);
    if (exponent == 0x7ff) return words.add(sums[part.real > 0 ? plus_infinity : minus_infinity], 1);
    const Word hidden_bit = Word{1} << fraction_bits;
    const Word mantissa = (bits & (hidden_bit - 1)) | (exponent > 0 ? hidden_bit : 0);
    const int position = exponent > 0 ? exponent - 1 : 0;
    add_digits(Int128{mantissa} << (position % digit_bits), position / digit_bits, (bits & top) != 0, words);
  }

  /// Takes all parts of another.
  void merge(const Total& other);

  /// For a sum, the nearest double, given that the thread rounds to nearest. A NaN among the parts gives NaN.
  [[nodiscard]] double real(Reduction reduction) const;
  [[nodiscard]] Int128 whole(Reduction reduction, bool is_signed) const;

 private:
  static constexpr Word top = Word{1} << 63;

  /// -0 ranks below +0.
  AMR_DETAIL_ANYWHERE static Word rank_of(double value) {
    const auto bits = std::bit_cast<Word>(value);
    return (bits & top) != 0 ? ~bits : bits | top;
  }

  template <class Words>
  AMR_DETAIL_ANYWHERE void add_digits(Int128 magnitude, int first, bool negative, Words words) {
    for (int i = first; magnitude != 0; ++i, magnitude >>= digit_bits) {
      const Word digit = static_cast<std::uint32_t>(magnitude);
      words.add(sums[i], negative ? -digit : digit);
    }
  }
};

/// For a total that one thread has to itself.
struct PlainWords {
  static void add(Total::Word& word, Total::Word amount) { word += amount; }
  static void raise(Total::Word& word, Total::Word least) { word = std::max(word, least); }
};

}  // namespace amr::detail
