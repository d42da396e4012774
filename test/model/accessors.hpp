// Stand-ins for amr::In, amr::Out and amr::InOut, so that one formula can run on the product and on the model.
#pragma once

#include <type_traits>

#include "model/field.hpp"
#include "model/point.hpp"

namespace model {

/// `T` is Number for a field of scalars, and Value for one of arrays.
template <class T>
class In {
 public:
  explicit In(const Centre& centre) : centre_(centre) {}
  In(const Field& field, const Point& point) : centre_{&field, point.level(), point.index()} {}

  T operator()(int dx = 0, int dy = 0, int dz = 0) const {
    const Index index = plus(centre_.index, {dx, dy, dz});
    if constexpr (std::is_same_v<T, Value>)
      return centre_.field->value(centre_.level, index);
    else
      return centre_.field->value(centre_.level, index, 0);
  }
  [[nodiscard]] T along(int axis, int k) const { return shifted_along(axis, k)(); }
  [[nodiscard]] In shifted(int dx, int dy, int dz = 0) const {
    return In({centre_.field, centre_.level, plus(centre_.index, {dx, dy, dz})});
  }
  [[nodiscard]] In shifted_along(int axis, int k) const {
    return In({centre_.field, centre_.level, with(centre_.index, axis, centre_.index[axis] + k)});
  }

 private:
  Centre centre_;
};

template <class T>
class Out {
 public:
  explicit Out(T& value) : value_(&value) {}
  T& operator()() const { return *value_; }

 private:
  T* value_;
};

}  // namespace model
