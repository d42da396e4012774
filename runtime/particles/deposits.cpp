#include "particles/deposits.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mesh/spreading.hpp"

namespace amr::detail {
namespace {

/// The points that a patch adds to.
struct PatchTarget {
  Node block;
  Axes sides;
  Box box;
};

Taps taps_of_box(const Box& box) {
  Taps taps;
  for (int axis = 0; axis < 3; ++axis)
    for (int from = 0; from < box.size[axis]; ++from) taps[axis].push_back({box.lower[axis] + from, from, 1});
  return taps;
}

class PatchWriter {
 public:
  explicit PatchWriter(const BlockStorage& storage) : storage_(&storage) {}

  void add_box(const Block& block, const BlockBoxes& boxes) {
    const Layout& layout = storage_->layout();
    const Box box = boxes.box_of(block);
    const View view = packed(Space::source, boxes.starts().host()[block.slot], box.size);
    spread(layout, boxes.shape().nodal, block.level, taps_of_box(box), [&](const Portion& portion) {
      auto [points, patch] = patch_of(*portion.taps, view);
      patch.slot = block.slot;
      patch.factor = portion.density;
      by_rank[layout.owner(portion.block)].emplace_back(PatchTarget{portion.block, portion.sides, points}, patch);
    });
  }

  /// Returns where the next one starts in the inbox.
  std::int64_t add_received(const PatchTarget& target, std::int64_t first) {
    Patch patch = patch_of(taps_of_box(target.box), packed(Space::source, first, target.box.size)).second;
    patch.slot = -1;
    add_own(target, patch);
    return first + volume(target.box.size);
  }

  void add_own(const PatchTarget& target, Patch patch) {
    const View stored = storage_->locate(*storage_->layout().own_block(target.block), target.sides, Space::target);
    patch.to = stored.moved(target.box.lower).offset;
    patch.to_stride = stored.stride;
    by_region[stored.offset].push_back(patch);
  }

  std::map<int, std::vector<std::pair<PatchTarget, Patch>>> by_rank;
  std::map<std::int64_t, std::vector<Patch>> by_region;
  std::vector<int> rows;
  std::vector<PatchTap> taps;

 private:
  std::pair<Box, Patch> patch_of(const Taps& given, const View& source) {
    Box points;
    Patch patch{source.offset, 0, {}, {}, {}, 0, 1};
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<Tap>& along = given[axis];
      points = points.with(axis, along.front().point, along.back().point - along.front().point + 1);
      patch.rows[axis] = rows_for(along, source.stride[axis]);
    }
    patch.size = points.size;
    return {points, patch};
  }

  /// Most blocks have the same.
  int rows_for(const std::vector<Tap>& along, int stride) {
    const auto [found, is_new] = known_[stride].try_emplace(along, static_cast<int>(rows.size()));
    if (!is_new) return found->second;
    for (int next = along.front().point; const Tap& tap : along) {
      for (; next <= tap.point; ++next) rows.push_back(static_cast<int>(taps.size()));
      taps.push_back({std::int64_t{tap.from} * stride, tap.weight});
    }
    rows.push_back(static_cast<int>(taps.size()));
    return found->second;
  }

  const BlockStorage* storage_;
  std::map<int, std::map<std::vector<Tap>, int>> known_;
};

}  // namespace

DepositPlan::DepositPlan(const FieldState& like, const BlockBoxes& boxes, std::span<const int> slots) {
  const MeshState& mesh = *like.mesh();
  PatchWriter writer(like.plans().storage());
  for (const int slot : slots) writer.add_box(mesh.layout().blocks()[slot], boxes);

  Parcels targets;
  std::vector<Patch> patches;
  std::vector<PatchTask> tasks;
  for (const auto& [rank, list] : writer.by_rank) {
    if (rank == mesh.comm().rank()) continue;
    for (auto [target, patch] : list) {
      const auto bytes = std::as_bytes(std::span(&target, 1));
      targets[rank].insert(targets[rank].end(), bytes.begin(), bytes.end());
      patch.to = std::exchange(sent_.points, sent_.points + volume(patch.size));
      patch.to_stride = packed(Space::target, 0, patch.size).stride;
      sent_sizes_[rank] += volume(patch.size);
      tasks.push_back({std::ssize(patches), 1});
      patches.push_back(patch);
    }
  }
  sent_.patches = {mesh.backend(), std::exchange(patches, {})};
  sent_.tasks = {mesh.backend(), std::exchange(tasks, {})};

  Parcels announced = mesh.comm().deliver(std::move(targets));
  announced.try_emplace(mesh.comm().rank());
  for (const auto& [rank, bytes] : announced) {
    if (rank == mesh.comm().rank())
      for (const auto& [target, patch] : writer.by_rank[rank]) writer.add_own(target, patch);
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(PatchTarget)) {
      PatchTarget target{};
      std::memcpy(&target, &bytes[at], sizeof target);
      inbox_size_ = writer.add_received(target, inbox_size_);
    }
  }
  for (const auto& [offset, list] : writer.by_region) {
    tasks.push_back({std::ssize(patches), std::ssize(list)});
    patches.insert(patches.end(), list.begin(), list.end());
    for (const Patch& patch : list) own_.points += volume(patch.size);
  }
  own_.patches = {mesh.backend(), std::move(patches)};
  own_.tasks = {mesh.backend(), std::move(tasks)};
  rows_ = {mesh.backend(), std::move(writer.rows)};
  taps_ = {mesh.backend(), std::move(writer.taps)};
}

void DepositPlan::add(const Values& boxes, const std::uint8_t* is_filled, FieldState& field) const {
  Backend& backend = field.mesh()->backend();
  const int components = field.element().components;
  const auto run = [&](const Patches& list, Array inbox, Array target, Element element) {
    backend.run(PatchBatch{list.tasks.device().data(), std::ssize(list.tasks.host()), list.points,
                           list.patches.device().data(), rows_.device().data(), taps_.device().data(), is_filled,
                           boxes.array(), inbox, target, element});
  };

  std::vector<double> outbox(sent_.points * components);
  if (!outbox.empty()) {
    const Buffer mirror = backend.mirror(std::as_bytes(std::span(outbox)));
    run(sent_, {}, {mirror.get(), sent_.points}, {false, sizeof(double), components});
    backend.fetch(mirror.get(), std::as_writable_bytes(std::span(outbox)));
  }
  Parcels messages;
  for (std::int64_t first = 0; const auto& [rank, size] : sent_sizes_) {
    for (int component = 0; component < components; ++component) {
      const auto bytes = std::as_bytes(std::span(outbox).subspan((component * sent_.points) + first, size));
      messages[rank].insert(messages[rank].end(), bytes.begin(), bytes.end());
    }
    first += size;
  }
  std::vector<double> inbox(inbox_size_ * components);
  for (std::size_t first = 0; const auto& [rank, bytes] : field.mesh()->comm().deliver(std::move(messages))) {
    const std::size_t each = bytes.size() / components;
    for (int component = 0; component < components; ++component)
      std::memcpy(&inbox[(component * inbox_size_) + first], &bytes[component * each], each);
    first += each / sizeof(double);
  }
  const Buffer mirror = backend.mirror(std::as_bytes(std::span(inbox)));
  run(own_, {mirror.get(), inbox_size_}, field.values().array(), field.element());
  field.changed();
}

}  // namespace amr::detail
