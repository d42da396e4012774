// How the call of an [[amr::stage]] or [[amr::flux]] finds the result that was computed ahead of it.
//
// amrcc opens the copy of such a function with a test of `is_staged`. Each In of a kernel leads to that kernel's
// `Stages`, and knows how far it was shifted. All of that folds away, and the call becomes a read.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/transfer_rules.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

/// Tells apart the uses of one function in a kernel: a number for each named parameter and integer template argument.
using StageKey = const std::int64_t*;

/// The number of an In, whose `shift` is counted from the first In.
AMR_DETAIL_ANYWHERE constexpr std::int64_t key_of_field(int field, const Index& shift) {
  return (((((std::int64_t{field} * 32) + shift[0]) * 32) + shift[1]) * 32) + shift[2];
}

/// The numbers in a stage's result, which are all of one type. Integers are moved as reals of their size.
template <class R>
struct Numbers {
  using Type = std::conditional_t<alignof(R) == sizeof(double), double, float>;
  static constexpr int count = sizeof(R) / sizeof(Type);

  AMR_DETAIL_ANYWHERE static Type get(const R& result, int number) {
    Type value;
    memcpy(&value, reinterpret_cast<const char*>(&result) + (number * sizeof(Type)), sizeof(Type));
    return value;
  }
  AMR_DETAIL_ANYWHERE static void set(void* result, int number, Type value) {
    memcpy(static_cast<char*>(result) + (number * sizeof(Type)), &value, sizeof(Type));
  }
};

/// Stands in a key for a number that is not a constant.
inline constexpr std::int64_t any_key = INT64_MIN;

/// Where the CPU keeps the results of one stage: a ring of planes, each a ring of rows.
struct StageRows {
  int function;
  StageKey key;
  std::size_t first_byte;  ///< within the buffers of all stages
  Index lower;
  int rows;
  int planes;
  int row_size;

  /// Of point 0, in numbers.
  [[nodiscard]] constexpr std::ptrdiff_t offset(int j, int k, int numbers) const {
    const unsigned row =
        (static_cast<unsigned>(k - lower[2]) % planes * rows) + (static_cast<unsigned>(j - lower[1]) % rows);
    return (static_cast<std::ptrdiff_t>(row) * numbers * row_size) - lower[0];
  }

  template <class R, int... C>
  void read(bool is_wanted, const std::byte* buffers, const Index& point, const Index& at, R& result,
            std::integer_sequence<int, C...> /*numbers*/) const {
    if (!is_wanted) return;
    const auto* row = reinterpret_cast<const typename Numbers<R>::Type*>(buffers + first_byte) +
                      offset(point[1] + at[1], point[2] + at[2], sizeof...(C));
    (Numbers<R>::set(&result, C, row[(C * row_size) + point[0] + at[0]]), ...);
  }
};

/// Where a GPU thread finds the results of one stage around its point: in shared memory, or in its own registers.
struct StageResults {
  int function;
  StageKey key;
  const void* centre;
  Index stride;
  int number_stride;
  int bytes;     ///< of a result
  bool is_pair;  ///< whether they are the two faces of a cell, in registers

  /// Leaves `result` alone unless it `is_wanted`. In a loop that is not unrolled, a branch or an index would move a
  /// pair out of registers, so it reads both and chooses.
  template <class R, int... C>
  AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE void read(bool is_wanted, const std::byte* /*buffers*/, const Index& /*point*/,
                                                   const Index& at, R& result,
                                                   std::integer_sequence<int, C...> /*numbers*/) const {
    if (bytes != sizeof(R)) return;
    const int offset = is_wanted ? (at[0] * stride[0]) + (at[1] * stride[1]) + (at[2] * stride[2]) : 0;
    const auto take = [&](int number) AMR_DETAIL_INLINED_LAMBDA {
      const auto* first = static_cast<const typename Numbers<R>::Type*>(centre) + (number * number_stride);
      const auto lower = first[is_pair ? 0 : offset];
      const auto upper = first[is_pair ? 1 : offset];
      const auto before = Numbers<R>::get(result, number);
      Numbers<R>::set(&result, number, is_wanted ? (offset == 0 ? lower : upper) : before);
    };
    (take(C), ...);
  }
};

/// It is a table, since a compiler would learn too late where a function pointer leads. It has no loops for the same
/// reason. `Most` bounds `count`.
struct AMR_DETAIL_VARIANT Stages {
#ifdef AMR_DETAIL_CUDA_SOURCE
  using Entry = StageResults;
#else
  using Entry = StageRows;
#endif

  template <int Most, class R, std::size_t N>
  AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE void find(int function, const std::array<std::int64_t, N>& key,
                                                   const Index& at, R& result) const {
    const auto matches =
        [&]<std::size_t... K>(const Entry& stage, std::index_sequence<K...>)
            AMR_DETAIL_INLINED_LAMBDA { return ((stage.key[K] == any_key || stage.key[K] == key[K]) && ...); };
    [&]<int... S>(std::integer_sequence<int, S...>) AMR_DETAIL_INLINED_LAMBDA {
      ((S < count && stages[S].function == function
            ? stages[S].read(matches(stages[S], std::make_index_sequence<N>{}), buffers, point, at, result,
                             std::make_integer_sequence<int, Numbers<R>::count>{})
            : void()),
       ...);
    }(std::make_integer_sequence<int, Most>{});
  }

  std::uint64_t functions;  ///< a bit for each whose every call is found here
  const Entry* stages;
  int count;
  // On a CPU.
  Index point{};  ///< within the tile
  const std::byte* buffers = nullptr;
};

/// A member of a kernel's argument.
template <class T, class Whole>
AMR_DETAIL_ANYWHERE const T& part_at(const Whole& whole, int byte) {
  return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(&whole) + byte);
}

/// Where a flux is computed: at a point of the tile's level, whose index wraps as that of a stored face does. Any near
/// layers of `from` must be those around that point.
AMR_DETAIL_ANYWHERE constexpr Place place_of_stage(const Place& from, const Index& by, int flux_axis) {
  const auto index = [&](int axis) {
    const int moved = from.index[axis] + by[axis];
    return axis == flux_axis && from.grid->periodic[axis] && moved == from.grid->cells[axis] ? 0 : moved;
  };
  return {from.grid, {index(0), index(1), index(2)}, 0, false, from.may_have_layers, from.near};
}

/// The fluxes through one side of a block, as its finer neighbour computed them.
template <class S, int D, int Axis>
class FinerFace {
 public:
  /// `along` is the face's place on the axis, within the block.
  AMR_DETAIL_ANYWHERE FinerFace(const HaloBinding& flux, const Block& block, int edge_log2, bool is_layered, int along)
      : stride_(flux.halo_buffer_stride), row_(2 << edge_log2), to_second_row_(is_layered ? 0 : row_) {
    if ((along & ((1 << edge_log2) - 1)) != 0 || block.interfaces == 0) return;
    const std::int64_t entry = flux.table[(2 * std::int64_t{block.slot}) + (along != 0 ? 1 : 0)];
    if (entry >= 0) first_ = static_cast<const S*>(flux.halo_buffers) + entry;
  }

  [[nodiscard]] AMR_DETAIL_ANYWHERE bool exists() const { return first_ != nullptr; }
  /// The mean that a face field would give, for the face of `cell`.
  [[nodiscard]] AMR_DETAIL_ANYWHERE S mean(const Index& cell, int component) const {
    const std::int64_t second = D == 3 ? cell[Axis == 2 ? 1 : 2] : 0;
    return averaged<D - 1>(
        first_ + (component * stride_) + (2 * cell[Axis == 0 ? 1 : 0]) + (second * (row_ + to_second_row_)),
        {1, to_second_row_});
  }

 private:
  const S* first_ = nullptr;
  std::int64_t stride_;
  int row_;
  int to_second_row_;  ///< 0 in a layer, whose one row then counts twice
};

#ifdef AMR_DETAIL_STAGES

struct Staging {
  template <class T, int D>
  AMR_DETAIL_ANYWHERE static constexpr In<T, D> moved(const In<T, D>& in, const Index& by) {
    return In<T, D>(in.window_.shifted(by[0], by[1], D == 3 ? by[2] : 0));
  }

  template <class T, int D>
  AMR_DETAIL_ANYWHERE static constexpr In<T, D> attach(const Stages& stages, int field, In<T, D> in) {
    in.watch_.stages = &stages;
    in.watch_.field = field;
    return in;
  }

  template <class T, int D>
  AMR_DETAIL_ANYWHERE static constexpr bool is_staged(int function, const In<T, D>& first) {
    return first.watch_.stages != nullptr && ((first.watch_.stages->functions >> function) & 1U) != 0;
  }

  template <class R, int Most, class First, class... Arguments>
  AMR_DETAIL_INLINED AMR_DETAIL_ANYWHERE static constexpr R result(int function, const First& first,
                                                                   const Arguments&... arguments) {
    const Watch& watch = first.watch_;
    const std::array<std::int64_t, sizeof...(Arguments)> key{key_of(arguments, watch.offset)...};
    R found{};
    watch.stages->template find<Most>(function, key, watch.offset, found);
    return found;
  }

 private:
  template <class T, int D>
  AMR_DETAIL_ANYWHERE static constexpr std::int64_t key_of(const In<T, D>& in, const Index& origin) {
    const Index& at = in.watch_.offset;
    return key_of_field(in.watch_.field, {at[0] - origin[0], at[1] - origin[1], D == 3 ? at[2] - origin[2] : 0});
  }
  template <class T>
  AMR_DETAIL_ANYWHERE static constexpr std::int64_t key_of([[maybe_unused]] const T& value, const Index& /*origin*/) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      return static_cast<std::int64_t>(value);
    else
      return 0;
  }
};

#endif

}  // namespace amr::detail
