#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "device/device.hpp"

namespace amr::detail {

/// The particles of a rank, on its device. Each block has a segment of one array, with room to grow.
class ParticleStore {
 public:
  struct Segment {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t room = 0;
  };
  /// A particle, by its block and its place there.
  struct Place {
    int slot;
    int index;
  };

  ParticleStore(Backend& backend, std::int64_t record_bytes, std::size_t blocks)
      : backend_(&backend), record_bytes_(record_bytes), segments_(blocks) {}

  [[nodiscard]] std::byte* records() const { return records_.get(); }
  /// By slot.
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }

  /// Lets each block grow by so many, by slot. Changes nothing if it throws.
  void make_room(std::span<const std::int64_t> growth);
  /// These two require room. The first takes a slot for each record, and skips those with a negative one.
  void append(std::span<const std::byte> records, std::span<const int> slots);
  /// `sources` has a slot of the other store, or a negative number, for each block. Requires that those are empty.
  void take_over(const ParticleStore& other, std::span<const int> sources);
  /// The last particles of each block fill the gaps. Requires that the places of a block come together, and rise.
  void remove(std::span<const Place> places);

  /// These copy records to the host, one after the other.
  void fetch(std::span<const Place> places, std::vector<std::byte>& records) const;
  [[nodiscard]] std::vector<std::byte> fetch_blocks(std::span<const int> slots) const;

  /// Has threads call `reorder(slot, records, scratch)` on the host, with scratch of the same size.
  void rearrange(std::span<const int> slots,
                 const std::function<void(int, std::span<std::byte>, std::span<std::byte>)>& reorder);

 private:
  void fetch(std::span<const RecordCopy> copies, std::span<std::byte> records) const;

  Backend* backend_;
  std::int64_t record_bytes_;
  std::vector<Segment> segments_;
  Buffer records_;
  std::int64_t used_ = 0;  ///< by segments, and by the gaps that they have left
  std::int64_t capacity_ = 0;
  mutable std::vector<RecordCopy> copies_;  ///< kept for its memory
};

}  // namespace amr::detail
