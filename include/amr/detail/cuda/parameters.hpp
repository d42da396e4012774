// The one parameter of each generated kernel. The runtime lays out the same bytes.
#pragma once

#include <algorithm>
#include <cstddef>

#include <amr/detail/cuda/platform.hpp>
#include <amr/detail/cuda/work.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace amr::detail::cuda {

/// The user's arguments are read where they lie, so that a table among them stays in constant memory.
template <std::size_t Bytes, std::size_t Alignment, int Fields, int Halos>
struct Parameters {
  static constexpr std::size_t room = argument_room(Bytes);
  static constexpr std::size_t alignment = std::max<std::size_t>(Alignment, 8);
  static constexpr int fields_held = std::max(Fields, 1);

  struct Arguments {
    template <class T>
    [[nodiscard]] __device__ const T& at(std::size_t offset) const {
      const std::byte* first = bytes;
      if constexpr (Bytes > most_inline_bytes) first = *reinterpret_cast<const std::byte* const*>(bytes);
      return *reinterpret_cast<const T*>(first + offset);
    }
    std::byte bytes[room];
  };

  struct alignas(alignment) Cells {
    Arguments arguments;
    CellHead head;
    FieldArray fields[fields_held];
    HaloBinding halos[std::max(Halos, 1)];
  };

  struct alignas(alignment) Particles {
    Arguments arguments;
    ParticleHead swarm;
    BoxBinding fields[fields_held];
  };

  struct UpperSideGroup {
    UpperSideHead head;
    UpperSideBinding fields[Fields + 1];
  };

  struct WithUpperSides {
    Cells cells;
    UpperSideGroup groups[upper_side_capacity(Fields)];
  };
};

}  // namespace amr::detail::cuda
// NOLINTEND(modernize-avoid-c-arrays)
