// Stand-ins for the accessors, with which a random kernel is a plain function of one point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "model/index.hpp"
#include "model/number.hpp"

namespace plain {

/// What a kernel is given at one point, and what it leaves there.
struct Call {
  /// Is asked for each number that is read from a, b or c, and for no other.
  std::function<model::Number(int field, const model::Index& offset, int component)> read;
  std::array<model::Value, 2> outputs{};
  model::Index index{};
  int level = 0;
  int n = 0;
  unsigned m = 0;
  std::int64_t result = 0;
};

/// A point of a field, whose components are read only when they are used.
template <class S, std::size_t N>
struct Lazy {
  const Call* call;
  int field;
  model::Index offset;

  S operator[](std::size_t component) const {
    return static_cast<S>(call->read(field, offset, static_cast<int>(component)));
  }
  operator std::array<S, N>() const {
    std::array<S, N> all{};
    for (std::size_t component = 0; component < N; ++component) all[component] = (*this)[component];
    return all;
  }
};

template <class T, int D>
struct In {
  const Call* call;
  int field;
  model::Index centre{};

  auto operator()(int dx, int dy, int dz = 0) const {
    const model::Index offset = model::plus(centre, {dx, dy, dz});
    if constexpr (std::is_class_v<T>)
      return Lazy<typename T::value_type, std::tuple_size_v<T>>{call, field, offset};
    else
      return Lazy<T, 1>{call, field, offset}[0];
  }
  [[nodiscard]] auto along(int axis, int k) const { return shifted_along(axis, k)(0, 0); }
  [[nodiscard]] In shifted(int dx, int dy, int dz = 0) const {
    return {call, field, model::plus(centre, {dx, dy, dz})};
  }
  [[nodiscard]] In shifted_along(int axis, int k) const {
    return {call, field, model::with(centre, axis, centre[axis] + k)};
  }
};

template <class T, int D>
struct Out {
  T* value;
  T& operator()() const { return *value; }
};

template <class T, int D>
using InOut = Out<T, D>;

template <int D>
struct Point {
  const Call* call;
  [[nodiscard]] int index(int axis) const { return call->index[axis]; }
  [[nodiscard]] int level() const { return call->level; }
};

/// An output in its own type, for as long as a kernel runs.
template <class T>
class Typed {
 public:
  explicit Typed(model::Value& numbers) : numbers_(&numbers) {
    for_each(
        [](auto& own, model::Number number) { own = static_cast<std::remove_reference_t<decltype(own)>>(number); });
  }
  Typed(const Typed&) = delete;
  Typed& operator=(const Typed&) = delete;
  ~Typed() {
    for_each([](auto own, model::Number& number) { number = own; });
  }
  T* get() { return &value_; }

 private:
  void for_each(auto visit) {
    if constexpr (std::is_class_v<T>)
      for (std::size_t component = 0; component < value_.size(); ++component)
        visit(value_[component], (*numbers_)[component]);
    else
      visit(value_, (*numbers_)[0]);
  }

  model::Value* numbers_;
  T value_{};
};

template <class R, class A, class B, class C, class V, class W, int D>
void run(R (*kernel)(In<A, D>, In<B, D>, In<C, D>, Out<V, D>, Out<W, D>, Point<D>, int, unsigned), Call& call) {
  Typed<V> v(call.outputs[0]);
  Typed<W> w(call.outputs[1]);
  if constexpr (std::is_void_v<R>)
    kernel({&call, 0}, {&call, 1}, {&call, 2}, {v.get()}, {w.get()}, {&call}, call.n, call.m);
  else
    call.result = kernel({&call, 0}, {&call, 1}, {&call, 2}, {v.get()}, {w.get()}, {&call}, call.n, call.m);
}

}  // namespace plain
