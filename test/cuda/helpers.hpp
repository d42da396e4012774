// A user's header, with each kind of helper and constant that must become device code.
#pragma once

#include <array>
#include <cmath>
#include <compare>

namespace helpers {

constexpr double weights[] = {0.5, -1.25, 2};  // NOLINT(modernize-avoid-c-arrays)
constexpr std::array offsets{-1, 0, 1};
constexpr double limit = 0.75;
const std::array<double, 2> merely_const{3, 5};
const double computed = std::sqrt(2.0);
const std::array<double, 3> computed_table{std::sqrt(3.0), computed / 2, 7};

template <class T>
constexpr std::array<T, 2> pair_of{T{3} / 4, T{5} / 8};

constexpr auto cube = [](auto x) { return x * x * x; };
const auto weighted = [](int k) { return std::sqrt(weights[k] + 2); };

constexpr double weight(int k) { return weights[k]; }
static_assert(weight(2) == 2);

double declared_first(double x);

struct Vector {
  static constexpr std::array<double, 3> scales{1, 10, 100};

  Vector(double first, double second) : x(first), y(second) {}
  [[nodiscard]] double scaled(int k) const { return this->scales[k] * length(); }
  [[nodiscard]] double length() const;
  friend Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y}; }
  explicit operator double() const { return x - y + bias; }

  double x;
  double y;
  double bias = declared_first(2);
};

inline double Vector::length() const { return std::sqrt((x * x) + (y * y)); }
inline double declared_first(double x) { return x / 3; }

struct Version {
  int major;
  int minor;
  auto operator<=>(const Version&) const = default;
};

template <int N>
double power(double x) {
  return x * power<N - 1>(x);
}
template <>
inline double power<0>(double /*x*/) {
  return 1;
}

}  // namespace helpers
