// Readers that need no shared memory, and the accessor that they serve.
#pragma once

#include <cstdint>

#include <amr/accessors.hpp>
#include <amr/detail/cuda/locator.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace amr::detail::cuda {

/// One column of `Count` components in registers. Each step loads only its leading value, and with `Early` it does so a
/// step before it is needed, since a barrier keeps the compiler from doing that.
template <class S, class Shape, int Count, Column C, bool Early = false>
class Strand {
  static constexpr int x = C.x;
  static constexpr int y = C.y;
  static constexpr int lower = C.lower;
  static constexpr int span = C.upper - C.lower + 1;

 public:
  Strand() = default;
  /// The column lies `dx` and `dy` further than `C` says.
  template <class Locator>
  __device__ __forceinline__ explicit Strand(const Locator& locator, int dx = 0, int dy = 0)
      : cursor_(locator, x + dx, y + dy) {
#pragma unroll
    for (int m = 1; m < span; ++m) load(locator.locate(0, {x + dx, y + dy, lower + m - 1}), values_[m]);
    if constexpr (Early) load(cursor_.take(0), next_);
  }

  __device__ __forceinline__ void advance(int step) {
#pragma unroll
    for (int m = 0; m < span; ++m)
#pragma unroll
      for (int c = 0; c < Count; ++c) values_[m][c] = m + 1 < span ? values_[m + 1][c] : next_[c];
    if constexpr (!Early)
      load(cursor_.take(step), values_[span - 1]);
    else if (step + 1 < Shape::steps)
      load(cursor_.take(step + 1), next_);
  }

  /// Leaves `to` alone if the offset is not in this column. A constant offset folds to one register.
  __device__ __forceinline__ void read(const Step& offset, S* to) const {
#pragma unroll
    for (int m = 0; m < span; ++m)
#pragma unroll
      for (int c = 0; c < Count; ++c)
        to[c] = offset.x == x && offset.y == y && offset.along == lower + m ? values_[m][c] : to[c];
  }

 private:
  __device__ __forceinline__ static void load(const Source<S>& source, S* to) {
#pragma unroll
    for (int c = 0; c < Count; ++c) to[c] = source.load(c);
  }

  Cursor<S, C.upper> cursor_;
  S values_[span][Count]{};
  S next_[Count]{};
};

/// Keeps each column of a narrow footprint in registers. The first cache serves the neighbours' repeated loads.
template <class S, class Shape, int Halo, Read R, Column... Columns>
class Registers : Strand<S, Shape, R.count, Columns>... {
 public:
  using Finder = Locator<S, Shape, Halo, R>;
  static constexpr int first = R.first;
  static constexpr bool shares = false;

  __device__ __forceinline__ explicit Registers([[maybe_unused]] const Finder& locator)
      : Strand<S, Shape, R.count, Columns>(locator)... {}

  __device__ __forceinline__ void advance(int step) { (Strand<S, Shape, R.count, Columns>::advance(step), ...); }
  __device__ __forceinline__ void read(const Step& offset, S* to) const {
    (Strand<S, Shape, R.count, Columns>::read(offset, to), ...);
  }
};

/// Finds its place anew at each read. It serves footprints that fit neither registers nor shared memory.
/// With `Roams`, it serves a stage, whose offsets lead anywhere around the tile.
template <class S, class Shape, int Halo, Read R, bool Roams = false>
class Lookup {
  static constexpr int count = R.count;

 public:
  using Finder = Locator<S, Shape, Halo, R>;
  static constexpr int first = R.first;
  static constexpr bool shares = false;

  __device__ explicit Lookup(const Finder& locator) : locator_(locator) {}

  __device__ void advance(int step) { step_ = step; }
  __device__ __forceinline__ void read(const Step& offset, S* to) const {
    if (Roams ? !locator_.covers(step_, offset) : !holds<R.footprint>(offset.on_axes<Shape::dimensions>())) return;
    const Source<S> source = locator_.locate(step_, offset);
#pragma unroll
    for (int c = 0; c < count; ++c) to[c] = source.load(c);
  }

 private:
  Finder locator_;
  int step_ = 0;
};

/// A field that a kernel reads, with a reader for each group of its components.
template <class T, class Shape, class... Readers>
class Input : Readers... {
  static constexpr int D = Shape::dimensions;

 public:
  /// Whether a barrier must follow `advance`.
  static constexpr bool shares = (Readers::shares || ...);

  __device__ __forceinline__ Input([[maybe_unused]] const Tile<Shape>& tile, [[maybe_unused]] const FieldArray& field,
                                   [[maybe_unused]] const HaloBinding* halos)
      : Readers(typename Readers::Finder(tile, field, halos))... {}

  /// Comes before the constructor, with a barrier between them if `Shape::surveys`.
  __device__ __forceinline__ static void survey([[maybe_unused]] const Tile<Shape>& tile,
                                                [[maybe_unused]] const FieldArray& field,
                                                [[maybe_unused]] const HaloBinding* halos) {
    (typename Readers::Finder(tile, field, halos).survey(), ...);
  }

  __device__ __forceinline__ void advance([[maybe_unused]] int step) { (Readers::advance(step), ...); }
  [[nodiscard]] __device__ __forceinline__ In<T, D> in() const { return In<T, D>({this, fetch}); }

 private:
  __device__ __forceinline__ static T fetch([[maybe_unused]] const void* self, int x, int y, int z) {
    T value{};
    [[maybe_unused]] const Step offset = Step::of<D>(x, y, z);
    (static_cast<const Input*>(self)->Readers::read(offset, Components<T>::data(value) + Readers::first), ...);
    return value;
  }
};

/// Reads values that lie at constant strides, as those of rims and transfers do.
template <class T, int D>
struct Strided {
  [[nodiscard]] __device__ __forceinline__ In<T, D> in() const { return In<T, D>({this, fetch}); }

  __device__ __forceinline__ static T fetch(const void* self, int x, int y, int z) {
    const auto& from = *static_cast<const Strided*>(self);
    return load<T>(from.centre + (std::int64_t{x} * from.stride[0]) + (std::int64_t{y} * from.stride[1]) +
                       (std::int64_t{z} * from.stride[2]),
                   from.component_stride);
  }

  const ScalarOf<T>* centre;
  Index stride;
  std::int64_t component_stride;
};

/// A field that a kernel writes. The compiler drops the loads of components that are always assigned.
template <class T, class Shape, int... Written>
class Output {
 public:
  __device__ Output(const Tile<Shape>& tile, const FieldArray& field)
      : first_(static_cast<ScalarOf<T>*>(field.first) + offset_of(tile.block, field.offsets) + tile.offset()),
        slab_(tile.slab_size()),
        component_(field.stride) {}

  [[nodiscard]] __device__ __forceinline__ T load(int step) const { return detail::load<T>(at(step), component_); }
  __device__ __forceinline__ void store([[maybe_unused]] const T& value, [[maybe_unused]] int step) const {
    ((at(step)[Written * component_] = Components<T>::at(value, Written)), ...);
  }

 private:
  [[nodiscard]] __device__ ScalarOf<T>* at(int step) const { return first_ + (std::int64_t{step} * slab_); }

  ScalarOf<T>* first_;
  int slab_;
  std::int64_t component_;
};

}  // namespace amr::detail::cuda
// NOLINTEND(modernize-avoid-c-arrays)
