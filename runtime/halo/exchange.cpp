#include "halo/exchange.hpp"

#include <algorithm>
#include <cstring>

#include "halo/planner.hpp"

namespace amr::detail {
namespace {

std::size_t padded_bytes(std::int64_t size, Element element) {
  return ((size * element.bytes()) + message_unit - 1) / message_unit * message_unit;
}

/// From the start of the source to `offset` in the target.
Plan plan_unpacking(Backend& backend, std::int64_t size, std::int64_t offset) {
  constexpr std::int64_t chunk = 16384;
  return plan_items(backend, (size + chunk - 1) / chunk, {}, [&](JobWriter& writer, std::int64_t number) {
    const std::int64_t first = number * chunk;
    const Index row{static_cast<int>(std::min(chunk, size - first)), 1, 1};
    writer.add(
        {.size = row, .from = packed(Space::source, first, row), .to = packed(Space::target, offset + first, row)});
    writer.end_task();
  });
}

/// In a parcel, this comes before the requests of each plan.
struct Heading {
  std::size_t plan;
  std::size_t requests;
};

}  // namespace

Plan plan_packing(Backend& backend, const Supply& supply, std::span<const Request> requests) {
  std::vector<std::int64_t> offsets{0};
  for (const Request& request : requests) offsets.push_back(offsets.back() + volume(request.piece.box.size));
  return plan_items(backend, std::ssize(requests), supply, [&](JobWriter& writer, std::int64_t number) {
    const auto& [piece, level, boundary, field] = requests[number];
    Planner(writer, supply, field, boundary)
        .supply(level, piece, packed(Space::target, offsets[number], piece.box.size));
  });
}

/// Passes the requests of new plans to the ranks that serve them.
void Exchange::introduce(std::span<const PlanRun> runs) {
  std::vector<Traffic*> fresh;
  for (const PlanRun& run : runs)
    if (!std::exchange(run.plan->traffic().is_introduced, true)) fresh.push_back(&run.plan->traffic());
  if (fresh.empty()) return;

  Parcels parcels;
  for (std::size_t number = 0; number < fresh.size(); ++number) {
    Traffic& traffic = *fresh[number];
    for (const auto& [rank, wanted] : traffic.wanted) {
      const Heading heading{number, wanted.requests.size()};
      for (const auto part :
           {std::as_bytes(std::span(&heading, std::size_t{1})), std::as_bytes(std::span(wanted.requests))})
        parcels[rank].insert(parcels[rank].end(), part.begin(), part.end());
      traffic.sources.push_back({rank, wanted.size, plan_unpacking(*backend_, wanted.size, wanted.offset)});
    }
    traffic.wanted.clear();
  }
  for (const auto& [rank, bytes] : comm_->deliver(std::move(parcels)))
    for (std::size_t at = 0; at < bytes.size();) {
      Heading heading{};
      std::memcpy(&heading, &bytes[at], sizeof heading);
      std::vector<Request> requests(heading.requests);
      std::memcpy(static_cast<void*>(requests.data()), &bytes[at + sizeof heading], std::span(requests).size_bytes());
      at += sizeof heading + std::span(requests).size_bytes();
      std::int64_t size = 0;
      for (const Request& request : requests) size += volume(request.piece.box.size);
      Traffic& traffic = *fresh[heading.plan];
      traffic.targets.push_back({rank, size, plan_packing(*backend_, traffic.supply, requests)});
    }
}

/// A message holds a part for each run in turn, and a part each component in turn.
void Exchange::lay_out(std::span<const PlanRun> runs, Peers peers, Post& post) {
  post.next.clear();
  post.messages.clear();
  post.used = 0;
  for (const PlanRun& run : runs)
    for (const Traffic::Peer& peer : run.plan->traffic().*peers) {
      post.next[peer.rank] += padded_bytes(peer.size, run.batch.element);
      post.used += padded_bytes(peer.size, run.batch.element);
    }
  if (post.used > post.capacity) {
    post.mailbox = {};
    post.mailbox = backend_->allocate_mailbox(post.used, backend_->kind() == Device::cpu || comm_->is_cuda_aware());
    post.capacity = post.used;
  }
  std::byte* seen_by_mpi = (post.mailbox.host ? post.mailbox.host : post.mailbox.device).get();
  std::size_t first = 0;
  for (auto& [rank, next] : post.next) {
    post.messages.push_back({rank, {seen_by_mpi + first, next}});
    first += std::exchange(next, first);
  }
}

Array Exchange::take_part(Post& post, const Traffic::Peer& peer, Element element) {
  std::size_t& next = post.next[peer.rank];
  return {post.mailbox.device.get() + std::exchange(next, next + padded_bytes(peer.size, element)), peer.size};
}

void Exchange::send(std::span<const PlanRun> runs) {
  batches_.clear();
  for (const PlanRun& run : runs)
    for (const Traffic::Peer& peer : run.plan->traffic().targets) {
      JobBatch& packing = batches_.emplace_back(run.batch);
      packing.list = peer.copy.list();
      packing.target = take_part(outgoing_, peer, run.batch.element);
    }
  if (!batches_.empty()) backend_->run(batches_);
  if (outgoing_.used > 0 && outgoing_.mailbox.host)
    backend_->fetch(outgoing_.mailbox.device.get(), {outgoing_.mailbox.host.get(), outgoing_.used});
  else if (outgoing_.used + incoming_.used > 0)
    backend_->synchronize();  // MPI knows nothing of the device's queue, which may still read the last messages
  comm_->start(outgoing_.messages, incoming_.messages);
}

/// The parts from several ranks are copied into one inbox. A lone part is the inbox.
void Exchange::prepare_receiving(std::span<const PlanRun> runs) {
  std::size_t bytes = 0;
  for (const PlanRun& run : runs)
    if (const Traffic& traffic = run.plan->traffic(); traffic.sources.size() > 1)
      bytes += padded_bytes(traffic.inbox_size, run.batch.element);
  if (bytes > inbox_capacity_) {
    inboxes_ = backend_->allocate(bytes);
    inbox_capacity_ = bytes;
  }
  std::byte* next = inboxes_.get();
  for (const PlanRun& run : runs) {
    const Traffic& traffic = run.plan->traffic();
    if (traffic.sources.empty()) continue;
    JobBatch& late = late_.emplace_back(run.batch);
    late.list = run.plan->late_list();
    if (traffic.sources.size() == 1) {
      late.inbox = take_part(incoming_, traffic.sources.front(), late.element);
      continue;
    }
    late.inbox = {std::exchange(next, next + padded_bytes(traffic.inbox_size, late.element)), traffic.inbox_size};
    for (const Traffic::Peer& peer : traffic.sources) {
      JobBatch& unpacking = unpacking_.emplace_back(run.batch);
      unpacking.list = peer.copy.list();
      unpacking.source = take_part(incoming_, peer, late.element);
      unpacking.target = late.inbox;
    }
  }
}

bool Exchange::start(std::span<const PlanRun> runs) {
  late_.clear();
  unpacking_.clear();
  if (!comm_->is_alone() && !runs.empty()) {
    introduce(runs);
    lay_out(runs, &Traffic::targets, outgoing_);
    lay_out(runs, &Traffic::sources, incoming_);
    prepare_receiving(runs);
    send(runs);
  }
  batches_.clear();
  for (const PlanRun& run : runs)
    if (run.plan->list().task_count > 0) batches_.emplace_back(run.batch).list = run.plan->list();
  if (!batches_.empty()) backend_->run(batches_);
  if (!late_.empty()) comm_->nudge();
  return !late_.empty();
}

void Exchange::receive() {
  comm_->await_receives();
  if (incoming_.mailbox.host)
    backend_->store(incoming_.mailbox.device.get(), {incoming_.mailbox.host.get(), incoming_.used});
  if (!unpacking_.empty()) backend_->run(unpacking_);
  backend_->run(late_);
}

void Exchange::run(std::span<const PlanRun> runs) {
  if (start(runs)) receive();
  end();
}

}  // namespace amr::detail
