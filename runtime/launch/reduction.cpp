#include "launch/reduction.hpp"

#include <bit>
#include <cstddef>
#include <cstring>

#include <amr/detail/float_mode.hpp>
#include "fail.hpp"

namespace amr::detail {
namespace {

void store_integer(const KernelInfo& kernel, Int128 value, std::byte* to) {
  const int bits = 8 * kernel.result.element.scalar_bytes;
  const Int128 least = kernel.result.is_signed ? -(Int128{1} << (bits - 1)) : 0;
  if (value < least || value >= least + (Int128{1} << bits))
    fail(kernel.name, ": the sum, about ", static_cast<double>(value), ", overflows the ", bits,
         "-bit integer that it returns. Return ", bits < 64 ? "std::int64_t" : "double");
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(to, &value, kernel.result.element.scalar_bytes);
}

}  // namespace

void combine_totals(Comm& comm, Reduction reduction, std::span<Total> totals) {
  if (reduction == Reduction::sum) return comm.combine(std::as_writable_bytes(totals), Combination::sum_of_int64);
  // With its top bit flipped, a rank orders as a signed number. Of the other words, only the count of NaNs matters.
  const auto flip = [&] {
    for (Total& total : totals) total.rank ^= Total::Word{1} << 63U;
  };
  flip();
  comm.combine(std::as_writable_bytes(totals), Combination::max_of_int64);
  flip();
}

void finish_reduction(const KernelInfo& kernel, std::span<const Total> totals, void* result) {
  const KernelFloatMode mode;
  const Element element = kernel.result.element;
  for (int component = 0; component < element.components; ++component) {
    const Total& total = totals[component];
    if (element.integer)
      store_integer(kernel, total.whole(kernel.reduction, kernel.result.is_signed),
                    static_cast<std::byte*>(result) + (std::ptrdiff_t{component} * element.scalar_bytes));
    else if (element.scalar_bytes == sizeof(float))
      static_cast<float*>(result)[component] = static_cast<float>(total.real(kernel.reduction));
    else
      static_cast<double*>(result)[component] = total.real(kernel.reduction);
  }
}

}  // namespace amr::detail
