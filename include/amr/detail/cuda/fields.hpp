// The fields of a kernel, as a thread reads and writes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/cuda/boundaries.hpp>
#include <amr/detail/cuda/tile.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace amr::detail::cuda {

template <class T, int D>
struct Reader : Sources<T> {
  [[nodiscard]] __device__ __forceinline__ In<T, D> in(const Index& by = {}) const {
    return In<T, D>({this, by[0], by[1], by[2]});
  }
};

/// Reads values that lie at constant strides, as those of upper sides and transfers do.
template <class T, int D>
__device__ __forceinline__ Reader<T, D> strided(const ScalarOf<T>* centre, const Index& stride,
                                                std::int64_t component_stride) {
  Reader<T, D> reader{};
#pragma unroll
  for (int c = 0; c < Components<T>::count; ++c)
    reader.of[c] = Source<ScalarOf<T>>::plain(centre + (c * component_stride), stride);
  return reader;
}

template <class S>
__device__ __forceinline__ S* component_of(const void* first, std::int64_t stride, int component) {
  return const_cast<S*>(static_cast<const S*>(first)) + (component * stride);
}

/// Neighbours along x, which one instruction loads or stores.
template <class S, int Count>
struct alignas(Count * sizeof(S)) Pack {
  S values[Count];
};

/// Whether a footprint reads at `point`, from some cell of a box of `size` cells.
template <Footprint F>
__device__ __forceinline__ bool reaches(const Index& point, const Index& size) {
  const auto beyond = [&](int axis) { return point[axis] < 0 ? -1 : (point[axis] >= size[axis] ? 1 : 0); };
  return (((F.directions | (1U << own_direction)) >> direction_number(beyond(0), beyond(1), beyond(2))) & 1U) != 0;
}

/// All that a thread reads of a field, loaded in packs. Constant offsets keep it in registers, and what is not used is
/// not loaded.
template <class T, class Tile, Footprint Extent>
class Preloaded {
  using S = ScalarOf<T>;
  static constexpr int count = Components<T>::count;
  static constexpr int left = -Extent.lower[0];
  static constexpr int below = -Extent.lower[1];
  static constexpr int behind = -Extent.lower[2];
  static constexpr int row = left + Tile::pack + Extent.upper[0];
  static constexpr int rows = below + (Tile::dimensions == 2 ? Tile::steps : 1) + Extent.upper[1];
  static constexpr int planes = behind + (Tile::dimensions == 3 ? Tile::steps : 1) + Extent.upper[2];

 public:
  /// The result points into this.
  __device__ __forceinline__ Reader<T, Tile::dimensions> load(const Sources<T>& memory) {
#pragma unroll
    for (int c = 0; c < count; ++c)
#pragma unroll
      for (int line = 0; line < rows * planes; ++line)
        load(memory.of[c], memory.frame, (line % rows) - below, (line / rows) - behind,
             values_ + left + (((c * rows * planes) + line) * row));
    return strided<T, Tile::dimensions>(values_ + left + (row * (below + (rows * behind))), {1, row, row * rows},
                                        row * rows * planes);
  }

 private:
  __device__ __forceinline__ static void load(const Source<S>& from, const Frame& frame, int y, int z, S* to) {
    if (!from.holds(0, y, z) || !reaches<Extent>({0, y, z}, Tile::span())) return;
    const auto whole = *reinterpret_cast<const Pack<S, Tile::pack>*>(from.locate(frame, 0, y, z));
#pragma unroll
    for (int x = -left; x < row - left; ++x)
      if (x >= 0 && x < Tile::pack)
        to[x] = whole.values[x];
      else if (from.holds(x, y, z) && reaches<Extent>({x, y, z}, Tile::span()))
        to[x] = *from.locate(frame, x, y, z);
  }

  S values_[Tile::pack > 1 ? count* row* rows* planes : 1]{};
};

/// A field that a kernel reads. Its Reads have the kernel's halos from number `Halo` on, if any of them has one.
template <class T, class Tile, int Halo, Read... Reads>
class Input {
  using S = ScalarOf<T>;
  static constexpr int D = Tile::dimensions;
  static constexpr int count = Components<T>::count;
  static constexpr bool is_uniform = ((Reads.count == count) || ...);
  static constexpr Footprint extent = detail::extent(std::array<Read, sizeof...(Reads)>{Reads...});

 public:
  using Registers = Preloaded<T, Tile, extent>;

  __device__ Input(const Tile& tile, const FieldArray& field, const HaloBinding* halos)
      : tile_(&tile), field_(&field), halos_(halos + Halo) {}

  [[nodiscard]] __device__ __forceinline__ bool crosses_boundary() const {
    constexpr Footprint around = extent;
    return field_->boundaries != nullptr && crossed_boundaries(*tile_, around) != 0;
  }

  /// A barrier must follow.
  __device__ __forceinline__ void fill_boundaries(const CellHead& head) const {
    if (field_->boundaries == nullptr) return;
    [[maybe_unused]] int number = 0;
    (fill_boundaries<Reads>(head, number++), ...);
  }

  /// Reads the device's memory. With `roams`, offsets may lead anywhere around the tile.
  [[nodiscard]] __device__ __forceinline__ Reader<T, D> in_memory(bool roams) const {
    Reader<T, D> made{};
    made.frame = {
        tile_->cell, {-1, -1, -1}, tile_->edge_log2, roams ? 1 : 0, Tile::takes_layers ? tile_->run->grid.edge(2) : 0};
    if (!roams) made.frame.whole = {-Tile::span()[0], -Tile::span()[1], -Tile::span()[2]};
    if constexpr (!is_uniform)
#pragma unroll
      for (int c = 0; c < count; ++c) made.of[c].lower[0] = Source<S>::unbounded;
    [[maybe_unused]] int number = 0;
    (add_sources<Reads>(made, number++), ...);
    return made;
  }

  /// As the tile's way would have it. If the field `MayShare` and the way does, a barrier must follow.
  template <bool MayShare>
  [[nodiscard]] __device__ __forceinline__ Reader<T, D> reader([[maybe_unused]] std::byte*& memory,
                                                               [[maybe_unused]] Registers& registers) const {
    if constexpr (MayShare && Tile::shares)
      return in_shared_memory(memory);
    else if constexpr (Tile::pack > 1)
      return registers.load(in_memory(false));
    else
      return in_memory(false);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Reader<T, D> in_shared_memory(std::byte*& memory) const {
    constexpr Footprint around = extent;
    const TileBox<S, count> box(*tile_, around, memory);
    const Reader<T, D> field = in_memory(true);
    tile_->for_each_point(box.size, [&](int at, const Index& point) AMR_DETAIL_INLINED_LAMBDA {
      const Index in_tile{point[0] + around.lower[0], point[1] + around.lower[1], point[2] + around.lower[2]};
      if (!reaches<extent>(in_tile, tile_->size)) return;
      const T value = field.in(box.offset(point))();
#pragma unroll
      for (int c = 0; c < count; ++c) box.first[at + (c * box.points())] = Components<T>::at(value, c);
    });
    return strided<T, D>(box.own(), box.stride(), box.points());
  }

  template <Read R>
  [[nodiscard]] __device__ __forceinline__ Source<S> source(int number, int within) const {
    const S* values = component_of<S>(field_->first, field_->stride, R.first + within);
    Source<S> made = Source<S>::plain(values + tile_->offset(*field_), tile_->stride());
    if constexpr (R.footprint.directions != 0) {
      const HaloBinding& halo = halos_[number];
      made.beyond = -1;
      made.values = values;
      made.table = tile_->table_row(halo);
      made.halo_buffers = component_of<S>(halo.halo_buffers, halo.halo_buffer_stride, within);
    }
    return made;
  }

  template <Read R>
  __device__ __forceinline__ void fill_boundaries([[maybe_unused]] const CellHead& head,
                                                  [[maybe_unused]] int number) const {
    [[maybe_unused]] constexpr Read read = R;
    if constexpr (R.footprint.directions != 0)
      cuda::fill_boundaries<S, Tile>(head, tile_->thread, *field_, halos_[number], read);
  }

  template <Read R>
  __device__ __forceinline__ void add_sources(Reader<T, D>& reader, int number) const {
    [[maybe_unused]] constexpr Footprint footprint = R.footprint;
    [[maybe_unused]] const Frame& frame = reader.frame;
#pragma unroll
    for (int within = 0; within < R.count; ++within) {
      [[maybe_unused]] Source<S>& made = reader.of[R.first + within] = source<R>(number, within);
      if constexpr (!is_uniform)
#pragma unroll
        for (int axis = 0; axis < D; ++axis) {
          made.lower[axis] = footprint.lower[axis] - (frame.roams ? frame.cell[axis] : 0);
          made.upper[axis] =
              footprint.upper[axis] - 1 + (frame.roams ? tile_->edge() - frame.cell[axis] : -frame.whole[axis]);
        }
    }
  }

  const Tile* tile_;
  const FieldArray* field_;
  const HaloBinding* halos_;
};

/// A field that a kernel writes. The compiler drops the loads of components that are always assigned.
template <class T, class Tile, int... Written>
class Output {
  using S = ScalarOf<T>;
  using Cells = Pack<S, Tile::pack>;
  /// An unrolled march stores last, since a store might change what the next step would share with this one.
  static constexpr int kept_steps = Tile::unrolls ? Tile::steps : 1;

 public:
  __device__ Output(const Tile& tile, const FieldArray& field) : tile_(&tile), field_(&field) {}

  [[nodiscard]] __device__ __forceinline__ T load(int step, int packed) const {
    T value;
#pragma unroll
    for (int c = 0; c < Components<T>::count; ++c) {
      const Cells whole = *at(offset(step), c);
      Components<T>::data(value)[c] = whole.values[packed];
    }
    return value;
  }

  /// Requires that a pack's cells come in order.
  __device__ __forceinline__ void put([[maybe_unused]] const T& value, int step, int packed) {
    ((kept_[step % kept_steps][Written].values[packed] = Components<T>::at(value, Written)), ...);
    if (!Tile::unrolls && packed + 1 == Tile::pack) store(step);
  }

  __device__ __forceinline__ void finish() {
    if constexpr (Tile::unrolls)
#pragma unroll
      for (int step = 0; step < Tile::steps; ++step) store(step);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::int64_t offset(int step) const {
    return tile_->offset(*field_) + (step * tile_->stride()[Tile::dimensions - 1]);
  }
  [[nodiscard]] __device__ __forceinline__ Cells* at(std::int64_t offset, int component) const {
    return reinterpret_cast<Cells*>(component_of<S>(field_->first, field_->stride, component) + offset);
  }
  __device__ __forceinline__ void store(int step) const {
    [[maybe_unused]] const std::int64_t first = disguised(offset(step));
    ((*at(first, Written) = kept_[step % kept_steps][Written]), ...);
  }

  const Tile* tile_;
  const FieldArray* field_;
  Cells kept_[kept_steps][Components<T>::count];
};

}  // namespace amr::detail::cuda
// NOLINTEND(modernize-avoid-c-arrays)
