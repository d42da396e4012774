#pragma once

#include <bit>
#include <cstdint>

#include <amr/detail/cuda/fixed_point.hpp>
#include <amr/detail/cuda/platform.hpp>

namespace amr::detail::cuda {

/// Where a GPU adds the amounts of one field. It has the members of `detail::Sink`.
struct Sink {
  Total::Word* words;
  std::int64_t stride;
  Total::Word* bounds;  ///< of the block, for each component
  Total::Word terms;
  bool is_trial;

  [[nodiscard]] AMR_DETAIL_ANYWHERE bool expects(int component, double amount) const {
    const auto magnitude = std::bit_cast<Total::Word>(amount) << 1U >> 1U;
    if (is_trial && magnitude > bounds[component]) raise(bounds[component], magnitude);
    return !is_trial;
  }

  AMR_DETAIL_ANYWHERE void add(int component, std::int64_t point, double part) const {
    const FixedPoint format(bounds[component], terms);
    const double units = part * format.per_amount;
    const auto whole = static_cast<std::int64_t>(units);
    const auto fractions = static_cast<std::int64_t>((units - static_cast<double>(whole)) * format.per_unit);
    Total::Word* own = words + (2 * ((component * stride) + point));
    add_to(own[0], static_cast<Total::Word>(whole));
    if (fractions != 0) add_to(own[1], static_cast<Total::Word>(fractions));
  }

 private:
  // The user's code is compiled for the host too, where nvcc has no atomics, but never runs there.
#if defined(__CUDACC__) && !defined(AMR_DETAIL_NVCC_ON_DEVICE)
  AMR_DETAIL_ANYWHERE static void raise(Total::Word& /*word*/, Total::Word /*least*/) {}
  AMR_DETAIL_ANYWHERE static void add_to(Total::Word& /*word*/, Total::Word /*amount*/) {}
#else
  AMR_DETAIL_ANYWHERE static void raise(Total::Word& word, Total::Word least) { raise_atomically(word, least); }
  AMR_DETAIL_ANYWHERE static void add_to(Total::Word& word, Total::Word amount) { add_atomically(word, amount); }
#endif
};

}  // namespace amr::detail::cuda
