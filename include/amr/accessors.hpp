// The parameters through which a point function reads and writes fields.
#pragma once

#include <type_traits>

#include <amr/detail/element.hpp>
#include <amr/detail/watch.hpp>

#ifdef AMR_DETAIL_CUDA_SOURCE
#include <amr/detail/cuda/window.hpp>
#define AMR_DETAIL_WINDOW detail::cuda::Window
#else
#include <amr/detail/window.hpp>
#define AMR_DETAIL_WINDOW detail::Window
#endif

#ifdef __clang__
#define AMR_DETAIL_REFUSED(reason) __attribute__((unavailable(reason)))
#else
#define AMR_DETAIL_REFUSED(reason) = delete
#endif

namespace amr {
namespace detail {

template <class T, int D>
struct CheckedFieldType {
  static_assert(D == 2 || D == 3, "a field has 2 or 3 dimensions");
  static_assert(FieldElement<T>,
                "a field holds float, double, a signed 32- or 64-bit integer, or a std::array of one of those");
};

}  // namespace detail

/// Reads a field at the point and at offsets from it, which may be at most 4 along each axis. Ghost values are filled
/// in automatically, so the field always looks like a uniform grid at the point's level.
template <class T, int D>
class AMR_DETAIL_VARIANT In : detail::CheckedFieldType<T, D> {
  // A constant array makes `u()[0] = 1` an error, where it would otherwise change a copy in silence.
  using Value = std::conditional_t<std::is_class_v<T>, const T, T>;

 public:
  AMR_DETAIL_ANYWHERE constexpr explicit In(const AMR_DETAIL_WINDOW<T>& window) : window_(window) {}

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Value operator()() const {
    return watch_.stops_read() ? T{} : window_.read();
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Value operator()(int dx, int dy) const
    requires(D == 2)
  {
    return shifted(dx, dy)();
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Value operator()(int dx, int dy, int dz) const
    requires(D == 3)
  {
    return shifted(dx, dy, dz)();
  }
  /// Returns the value `k` points away along `axis`.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Value along(int axis, int k) const { return shifted_along(axis, k)(); }

  /// These return an accessor for the same field that is centred on a neighbouring point, for use in a helper function.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr In shifted(int dx, int dy) const
    requires(D == 2)
  {
    return moved(dx, dy, 0);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr In shifted(int dx, int dy, int dz) const
    requires(D == 3)
  {
    return moved(dx, dy, dz);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr In shifted_along(int axis, int k) const {
    const int step = watch_.checked_axis(axis, D) == axis ? k : 0;
    return moved(axis == 0 ? step : 0, axis == 1 ? step : 0, D == 3 && axis == 2 ? step : 0);
  }

 private:
  friend struct detail::Guarded;
  friend struct detail::Staging;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr In moved(int dx, int dy, int dz) const {
    In other(window_.shifted(dx, dy, dz));
    other.watch_ = watch_.shifted(dx, dy, dz);
    return other;
  }

  AMR_DETAIL_WINDOW<T> window_;
  [[no_unique_address]] detail::Watch watch_;
};

/// Writes a field at the point itself, and cannot read it. A value or a component that is not assigned stays as it was.
template <class T, int D>
class Out : detail::CheckedFieldType<T, D> {
 public:
  AMR_DETAIL_ANYWHERE constexpr explicit Out(T* value) : value_(value) {}

  AMR_DETAIL_ANYWHERE constexpr T& operator()() const { return *value_; }
  T& operator()(int, int, int = 0) const AMR_DETAIL_REFUSED("a kernel writes only its own point");

 private:
  T* value_;
};

/// Reads and writes a field at the point itself. It cannot read the neighbours.
template <class T, int D>
class InOut : detail::CheckedFieldType<T, D> {
 public:
  AMR_DETAIL_ANYWHERE constexpr explicit InOut(T* value) : value_(value) {}

  AMR_DETAIL_ANYWHERE constexpr T& operator()() const { return *value_; }
  T& operator()(int, int, int = 0) const
      AMR_DETAIL_REFUSED("an InOut has only its own point; read from an In and write to another field");

 private:
  T* value_;
};

}  // namespace amr

#undef AMR_DETAIL_REFUSED
#undef AMR_DETAIL_WINDOW
