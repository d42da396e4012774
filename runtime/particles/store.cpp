#include "particles/store.hpp"

#include <algorithm>
#include <utility>

#include "device/cpu/threads.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

constexpr std::int64_t most_in_block = std::int64_t{1} << 30;

std::int64_t with_slack(std::int64_t count, int parts) { return count == 0 ? 0 : count + (count / parts) + 4; }

}  // namespace

// A segment that overflows moves to the end. Once that is full, or most of the array is unused, all are laid out anew.
void ParticleStore::make_room(std::span<const std::int64_t> growth) {
  std::int64_t moved = 0;
  std::int64_t all = 0;
  for (std::size_t slot = 0; slot < segments_.size(); ++slot) {
    const std::int64_t needed = segments_[slot].count + std::max<std::int64_t>(growth[slot], 0);
    if (needed > most_in_block) fail("a block would hold ", needed, " particles, but may hold 2^30. Make more blocks");
    if (needed > segments_[slot].room) moved += with_slack(needed, 2);
    all += with_slack(needed, 8);
  }
  const bool repacks = used_ + moved > capacity_ || capacity_ > (4 * all) + 1024;
  if (moved == 0 && !repacks) return;

  const std::int64_t capacity = repacks ? all + (all / 8) + 64 : capacity_;
  Buffer records = repacks ? backend_->allocate(capacity * record_bytes_) : nullptr;
  std::vector<Segment> segments = segments_;
  std::int64_t used = repacks ? 0 : used_;
  copies_.clear();
  for (std::size_t slot = 0; Segment & segment : segments) {
    const std::int64_t needed = segment.count + std::max<std::int64_t>(growth[slot++], 0);
    if (!repacks && needed <= segment.room) continue;
    if (segment.count > 0) copies_.push_back({segment.first, used, segment.count});
    segment.room = with_slack(needed, repacks ? 8 : 2);
    segment.first = std::exchange(used, used + segment.room);
  }
  backend_->copy_records(records_.get(), repacks ? records.get() : records_.get(), record_bytes_, copies_);
  if (repacks) records_ = std::move(records);
  segments_ = std::move(segments);
  used_ = used;
  capacity_ = capacity;
}

void ParticleStore::append(std::span<const std::byte> records, std::span<const int> slots) {
  if (slots.empty()) return;
  const Buffer mirror = backend_->mirror(records);
  copies_.clear();
  copies_.reserve(slots.size());
  for (std::int64_t at = 0; at < std::ssize(slots); ++at)
    if (slots[at] >= 0) copies_.push_back({at, segments_[slots[at]].first + segments_[slots[at]].count++});
  backend_->copy_records(mirror.get(), records_.get(), record_bytes_, copies_);
  // A long list, as for the first particles of a run, would hold a third as much memory as they do.
  if (std::ssize(copies_) > capacity_ / 4) copies_ = std::vector<RecordCopy>();
}

void ParticleStore::take_over(const ParticleStore& other, std::span<const int> sources) {
  copies_.clear();
  for (std::size_t slot = 0; slot < sources.size(); ++slot) {
    if (sources[slot] < 0) continue;
    const Segment& source = other.segments_[sources[slot]];
    segments_[slot].count = source.count;
    if (source.count > 0) copies_.push_back({source.first, segments_[slot].first, source.count});
  }
  backend_->copy_records(other.records(), records_.get(), record_bytes_, copies_);
}

void ParticleStore::remove(std::span<const Place> places) {
  copies_.clear();
  while (!places.empty()) {
    const auto own =
        places.first(std::ranges::find_if(places, [&](const Place& place) { return place.slot != places[0].slot; }) -
                     places.begin());
    places = places.subspan(own.size());
    Segment& segment = segments_[own[0].slot];
    std::int64_t last = segment.count - 1;
    segment.count -= std::ssize(own);
    auto gone = own.rbegin();
    for (const Place& gap : own) {
      if (gap.index >= segment.count) break;
      for (; gone->index == last; ++gone) --last;
      copies_.push_back({segment.first + last--, segment.first + gap.index});
    }
  }
  backend_->copy_records(records_.get(), records_.get(), record_bytes_, copies_);
}

void ParticleStore::fetch(std::span<const RecordCopy> copies, std::span<std::byte> records) const {
  if (records.empty()) return;
  const Buffer mirror = backend_->mirror_to_fetch(records);
  backend_->copy_records(records_.get(), mirror.get(), record_bytes_, copies);
  backend_->fetch(mirror.get(), records);
}

void ParticleStore::fetch(std::span<const Place> places, std::vector<std::byte>& records) const {
  copies_.clear();
  for (const auto& [slot, index] : places) copies_.push_back({segments_[slot].first + index, std::ssize(copies_)});
  records.resize(places.size() * record_bytes_);
  fetch(copies_, records);
}

std::vector<std::byte> ParticleStore::fetch_blocks(std::span<const int> slots) const {
  copies_.clear();
  std::int64_t count = 0;
  for (const int slot : slots)
    if (const Segment& segment = segments_[slot]; segment.count > 0)
      copies_.push_back({segment.first, std::exchange(count, count + segment.count), segment.count});
  std::vector<std::byte> records(count * record_bytes_);
  fetch(copies_, records);
  return records;
}

void ParticleStore::rearrange(std::span<const int> slots,
                              const std::function<void(int, std::span<std::byte>, std::span<std::byte>)>& reorder) {
  if (slots.empty()) return;
  const bool is_in_place = backend_->kind() == Device::cpu;
  std::vector<std::byte> fetched = is_in_place ? std::vector<std::byte>() : fetch_blocks(slots);
  std::vector<RecordCopy> back;
  std::int64_t count = 0;
  for (const int slot : slots)
    back.push_back({std::exchange(count, count + segments_[slot].count), segments_[slot].first, segments_[slot].count});
  share_items(std::ssize(slots), 16 * count / std::ssize(slots), [&](std::int64_t first, std::int64_t last) {
    std::vector<std::byte> scratch;
    for (std::int64_t at = first; at < last; ++at) {
      scratch.resize(back[at].count * record_bytes_);
      std::byte* own = is_in_place ? records_.get() + (back[at].to * record_bytes_)
                                   : fetched.data() + (back[at].from * record_bytes_);
      reorder(slots[at], {own, scratch.size()}, scratch);
    }
  });
  if (is_in_place) return;
  const Buffer mirror = backend_->mirror(fetched);
  backend_->copy_records(mirror.get(), records_.get(), record_bytes_, back);
}

}  // namespace amr::detail
