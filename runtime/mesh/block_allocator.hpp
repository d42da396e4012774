// Where a rank's blocks lie in a field.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace amr::detail {

/// Scalars of one component.
struct Stretch {
  static constexpr std::int64_t nowhere = -1;

  std::int64_t offset;
  std::int64_t size;
};

/// After a small regrid, blocks that keep their level stay where they are, and the others go into gaps. So few values
/// move, and no new memory is touched. Gaps make a field up to a fifth larger.
struct BlockAllocator {
  std::int64_t size = 0;
  std::vector<Stretch> gaps{};
  /// Whether blocks have stayed, and the others overwrite nothing that the earlier allocator held.
  bool keeps_places = false;
};

/// Sets the offsets of `blocks`, which come in the order in which they run. They arrive with their offsets on the
/// `earlier` allocator, or `nowhere`. `vacated` is what that held besides.
BlockAllocator allocate_blocks(std::span<Stretch> blocks, const BlockAllocator& earlier,
                               std::span<const Stretch> vacated);

}  // namespace amr::detail
