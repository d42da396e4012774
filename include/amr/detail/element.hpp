// The types that a field can hold.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <amr/detail/anywhere.hpp>

namespace amr::detail {

template <class T>
concept FieldScalar = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, int> ||
                      std::same_as<T, long> || std::same_as<T, long long>;

/// Sees a number as an array of one.
template <class T>
struct Components {
  using Scalar = T;
  static constexpr int count = 1;
  AMR_DETAIL_ANYWHERE static constexpr T at(const T& value, int /*component*/) { return value; }
  AMR_DETAIL_ANYWHERE static constexpr T* data(T& value) { return &value; }
};

template <class S, std::size_t N>
struct Components<std::array<S, N>> {
  using Scalar = S;
  static constexpr int count = N;
  AMR_DETAIL_ANYWHERE static constexpr S at(const std::array<S, N>& value, int component) { return value[component]; }
  AMR_DETAIL_ANYWHERE static constexpr S* data(std::array<S, N>& value) { return value.data(); }
};

template <class T>
using ScalarOf = typename Components<T>::Scalar;

template <class T>
concept FieldElement = FieldScalar<ScalarOf<T>> && Components<T>::count > 0;

/// Reads a value whose components lie `stride` apart. It has no loop, so unused components cost nothing.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T load(const ScalarOf<T>* first, std::ptrdiff_t stride) {
  return [&]<std::ptrdiff_t... C>(std::integer_sequence<std::ptrdiff_t, C...>) {
    return T{first[C * stride]...};
  }(std::make_integer_sequence<std::ptrdiff_t, Components<T>::count>{});
}

/// The numbers of a reduction's result, as a field of `Wide` holds them.
template <class Wide, class T>
AMR_DETAIL_ANYWHERE constexpr std::array<Wide, Components<T>::count> widened(const T& result) {
  std::array<Wide, Components<T>::count> wide{};
  for (int c = 0; c < Components<T>::count; ++c) wide[c] = static_cast<Wide>(Components<T>::at(result, c));
  return wide;
}

/// A field's element type, as a run-time value.
struct Element {
  bool integer = false;
  int scalar_bytes = 0;
  int components = 0;

  [[nodiscard]] constexpr std::size_t bytes() const { return static_cast<std::size_t>(components) * scalar_bytes; }

  friend constexpr bool operator==(const Element&, const Element&) = default;
};

template <class T>
inline constexpr Element element_of{std::integral<ScalarOf<T>>, sizeof(ScalarOf<T>), Components<T>::count};

}  // namespace amr::detail
