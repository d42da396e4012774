// The types that a field can hold.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace amr::detail {

template <class T>
concept FieldScalar = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, int> ||
                      std::same_as<T, long> || std::same_as<T, long long>;

/// Sees a number as an array of one.
template <class T>
struct Components {
  using Scalar = T;
  static constexpr int count = 1;
  static constexpr T at(const T& value, int /*component*/) { return value; }
};

template <class S, std::size_t N>
struct Components<std::array<S, N>> {
  using Scalar = S;
  static constexpr int count = N;
  static constexpr S at(const std::array<S, N>& value, int component) { return value[component]; }
};

template <class T>
using ScalarOf = typename Components<T>::Scalar;

template <class T>
concept FieldElement = FieldScalar<ScalarOf<T>> && Components<T>::count > 0;

/// A field's element type, as a run-time value.
struct Element {
  bool integer = false;
  int scalar_bytes = 0;
  int components = 0;

  friend constexpr bool operator==(const Element&, const Element&) = default;
};

template <class T>
inline constexpr Element element_of{std::integral<ScalarOf<T>>, sizeof(ScalarOf<T>), Components<T>::count};

}  // namespace amr::detail
