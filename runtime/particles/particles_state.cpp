#include "particles/particles_state.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "device/cpu/threads.hpp"
#include "device/profile.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

/// A sort costs about as much as a push, and particles take many pushes to mix.
constexpr std::int64_t moves_between_sorts = 32;

}  // namespace

ParticlesState::ParticlesState(std::shared_ptr<MeshState> mesh, std::string name, const ParticleType& type, int cost)
    : mesh_(std::move(mesh)),
      name_(std::move(name)),
      number_(mesh_->next_number()),
      format_(type),
      cost_(cost),
      routes_(mesh_->layout()),
      store_(mesh_->backend(), format_.bytes(), routes_.slots().size()) {
  mesh_->comm().begin("a new set of particles", name_, type.bytes, cost);
  mesh_->attach(*this);
}

std::int64_t ParticlesState::total() const {
  std::array<std::int64_t, 1> count{};
  for (const ParticleStore::Segment& segment : store_.segments()) count[0] += segment.count;
  mesh_->comm().combine(std::as_writable_bytes(std::span(count)), Combination::sum_of_int64);
  return count[0];
}

template <class Find>
std::vector<Destination> ParticlesState::destinations_of(std::size_t bytes, Find find) const {
  std::vector<Destination> destinations(bytes / format_.bytes());
  share_items(std::ssize(destinations), 30, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t at = first; at < last; ++at) destinations[at] = find(at);
  });
  return destinations;
}

// A parcel holds its records, and then the number of the leaf for each.
std::vector<ParticlesState::Arrivals> ParticlesState::send(const Routes& routes, std::span<const std::byte> records,
                                                           std::span<const Destination> destinations) const {
  Comm& comm = mesh_->comm();
  const std::size_t bytes = format_.bytes();
  Arrivals own{records, std::vector(destinations.size(), -1)};
  Parcels parcels;
  std::map<int, std::vector<std::int64_t>> leaves;
  for (std::size_t at = 0; at < destinations.size(); ++at) {
    const auto& [leaf, rank] = destinations[at];
    if (rank == comm.rank()) {
      own.slots[at] = routes.slot_of(destinations[at]);
    } else if (rank != Destination::nowhere) {
      const auto record = records.subspan(at * bytes, bytes);
      parcels[rank].insert(parcels[rank].end(), record.begin(), record.end());
      leaves[rank].push_back(leaf);
    }
  }
  for (auto& [rank, parcel] : parcels) {
    const auto numbers = std::as_bytes(std::span(leaves[rank]));
    parcel.insert(parcel.end(), numbers.begin(), numbers.end());
  }

  parcels = comm.deliver(std::move(parcels));
  std::vector<Arrivals> arrivals;
  for (auto& [rank, parcel] : parcels) {
    Arrivals& received = arrivals.emplace_back(Arrivals{.records = {}, .parcel = std::move(parcel)});
    received.records =
        std::span(received.parcel).first(received.parcel.size() / (bytes + sizeof(std::int64_t)) * bytes);
    for (std::size_t at = received.records.size(); at < received.parcel.size(); at += sizeof(std::int64_t)) {
      Destination destination;
      std::memcpy(&destination.leaf, &received.parcel[at], sizeof destination.leaf);
      received.slots.push_back(routes.slot_of(destination));
    }
  }
  arrivals.insert(arrivals.begin() + std::distance(parcels.begin(), parcels.lower_bound(comm.rank())), std::move(own));
  return arrivals;
}

void ParticlesState::make_room(ParticleStore& store, std::span<const Arrivals> arrivals,
                               std::vector<std::int64_t>& growth) const {
  for (const Arrivals& each : arrivals)
    for (const int slot : each.slots)
      if (slot >= 0) ++growth[slot];
  mesh_->comm().together(explained([&] { return label() + ": out of memory"; }, [&] { store.make_room(growth); }));
}

void ParticlesState::sort(std::span<const int> slots) {
  store_.rearrange(slots, [&](int slot, std::span<std::byte> records, std::span<std::byte> scratch) {
    sort_by_cell(routes_.describe(slot), format_, records, scratch);
  });
}

std::int64_t ParticlesState::add(std::span<const std::byte> values) {
  Comm& comm = mesh_->comm();
  const std::size_t value_bytes = format_.type().bytes;
  const std::size_t count = values.size() / value_bytes;
  const bool is_shared = !ranks_may_differ();
  Signature signature(number_);
  for (std::size_t at = 0; is_shared && !comm.is_alone() && at < count; ++at)
    for (const ParticleMember& member : format_.type().members)
      signature.add_bytes(values.subspan((at * value_bytes) + member.offset, member.bytes()));
  comm.begin("particles.add", signature.value());
  const Timed timed(mesh_->backend(), "(particles.add)");

  // Of a list that all ranks have, each takes a part.
  const std::vector<std::size_t> counts = is_shared ? std::vector{count} : comm.gather(std::vector{count});
  const std::size_t first = is_shared ? count * comm.rank() / comm.size() : 0;
  const std::size_t end = is_shared ? count * (comm.rank() + 1) / comm.size() : count;
  const auto first_id =
      counters_.next_id +
      static_cast<std::int64_t>(is_shared ? first : std::reduce(counts.begin(), counts.begin() + comm.rank()));
  const auto added = static_cast<std::int64_t>(std::reduce(counts.begin(), counts.end()));
  if (added > particle_id_limit - counters_.next_id) fail(label(), ": all 2^50 ids are used");

  const auto out_of_memory = [&] { return label() + ": out of memory"; };
  std::vector<std::byte> records;
  std::vector<Destination> destinations;
  comm.together(explained(out_of_memory, [&] {
    const Domain& domain = mesh_->domain();
    records.resize((end - first) * format_.bytes());
    destinations = destinations_of(records.size(), [&](std::int64_t at) {
      std::byte* record = &records[at * format_.bytes()];
      std::memcpy(record, &values[(first + at) * value_bytes], value_bytes);
      format_.set_id(record, first_id + at);
      return apply_rules(domain, {}, format_, record) == Fate::inside ? routes_.destination(format_.position(record))
                                                                      : Destination{};
    });
    const auto astray =
        std::ranges::find(destinations, Destination::nowhere, &Destination::rank) - destinations.begin();
    if (astray < std::ssize(destinations))
      fail(label(), ": number ", first + astray, " of those to add cannot be placed, so none was added: its position ",
           why_astray(domain, {}, format_.position(&records[astray * format_.bytes()])));
  }));
  const std::vector<Arrivals> arrivals =
      comm.or_abort(explained(out_of_memory, [&] { return send(routes_, records, destinations); }));
  std::vector<std::int64_t> growth(routes_.slots().size());
  make_room(store_, arrivals, growth);
  comm.or_abort(explained(out_of_memory, [&] {
    for (const Arrivals& each : arrivals) store_.append(each.records, each.slots);
    std::vector<int> changed = routes_.slots();
    std::erase_if(changed, [&](int slot) { return 4 * growth[slot] <= store_.segments()[slot].count; });
    sort(changed);
  }));
  counters_.next_id += added;
  if (!comm.is_alone() && 8 * added > total()) mesh_->rebalance("particles.add");
  return counters_.next_id - added;
}

std::optional<std::string> ParticlesState::settle(std::span<const ParticleStore::Place> leavers) {
  Comm& comm = mesh_->comm();
  const Domain& domain = mesh_->domain();
  const auto out_of_memory = [&] { return label() + ": out of memory for those that change blocks"; };
  std::optional<std::string> complaint;
  std::vector<std::int64_t> growth(routes_.slots().size());
  const std::vector<Arrivals> arrivals = comm.or_abort(explained(out_of_memory, [&] {
    store_.fetch(leavers, leavers_);
    constexpr std::int64_t astray = -1;
    std::vector<Destination> destinations = destinations_of(leavers_.size(), [&](std::int64_t at) {
      std::byte* record = &leavers_[at * format_.bytes()];
      const Fate fate = format_.id(record) < 0 ? Fate::gone : apply_rules(domain, rules_, format_, record);
      if (fate == Fate::inside) return routes_.destination(format_.position(record));
      return Destination{fate == Fate::astray ? astray : 0};
    });
    const std::byte* lowest = nullptr;
    for (std::size_t at = 0; at < leavers.size(); ++at) {
      --growth[leavers[at].slot];
      if (destinations[at].leaf != astray) continue;
      const Node own = domain.node_of(mesh_->layout().blocks()[leavers[at].slot]);
      destinations[at] = {mesh_->layout().forest().find(own).number, comm.rank()};
      if (const std::byte* record = &leavers_[at * format_.bytes()];
          lowest == nullptr || format_.id(record) < format_.id(lowest))
        lowest = record;
    }
    if (lowest != nullptr) {
      const auto [x, y, z] = format_.position(lowest);
      complaint = describe_stray(lowest, rules_) +
                  (std::isfinite(x + y + z) ? ". set_boundary says what a boundary does to particles" : "");
    }
    return send(routes_, leavers_, destinations);
  }));
  make_room(store_, arrivals, growth);
  comm.or_abort(explained(out_of_memory, [&] {
    store_.remove(leavers);
    for (const Arrivals& each : arrivals) store_.append(each.records, each.slots);
  }));
  return complaint;
}

void ParticlesState::count_move() {
  if (++counters_.moves % moves_between_sorts != 0) return;
  // A GPU would have to send them all to the host.
  if (mesh_->backend().kind() == Device::cpu) {
    const Timed timed(mesh_->backend(), "(particles.sort)");
    std::vector<int> filled = routes_.slots();
    std::erase_if(filled, [&](int slot) { return store_.segments()[slot].count < 2; });
    mesh_->comm().or_abort(
        explained([&] { return label() + ": out of memory for sorting them"; }, [&] { sort(filled); }));
  }
  mesh_->rebalance("particles");
}

std::string ParticlesState::describe_stray(const std::byte* record, const ParticleRules& rules) const {
  return text("the position of the particle with id ", format_.id(record), " of '", name_, "' ",
              why_astray(mesh_->domain(), rules, format_.position(record)));
}

std::optional<std::string> ParticlesState::find_stray(std::span<const std::byte> records) const {
  const Domain& domain = mesh_->domain();
  for (std::size_t at = 0; at < records.size(); at += format_.bytes()) {
    const Position position = format_.position(&records[at]);
    for (int axis = 0; axis < domain.dimensions; ++axis)
      if (std::isnan(position[axis]) || position[axis] < domain.lower[axis] || position[axis] > domain.upper[axis])
        return describe_stray(&records[at], {});
  }
  return std::nullopt;
}

void ParticlesState::replace(std::span<const std::byte> records, const Counters& counters) {
  Comm& comm = mesh_->comm();
  const auto out_of_memory = [&] { return label() + ": out of memory"; };
  const std::vector<Arrivals> arrivals = comm.or_abort(explained(out_of_memory, [&] {
    return send(routes_, records, destinations_of(records.size(), [&](std::int64_t at) {
                  return routes_.destination(format_.position(&records[at * format_.bytes()]));
                }));
  }));
  ParticleStore store(mesh_->backend(), format_.bytes(), routes_.slots().size());
  std::vector<std::int64_t> growth(routes_.slots().size());
  make_room(store, arrivals, growth);
  comm.or_abort(explained(out_of_memory, [&] {
    for (const Arrivals& each : arrivals) store.append(each.records, each.slots);
  }));
  store_ = std::move(store);
  counters_ = counters;
}

// A block that covers the same ground on the same rank keeps its particles on the device.
std::function<void()> ParticlesState::prepare_move(const Layout& next) {
  Comm& comm = mesh_->comm();
  const Domain& domain = mesh_->domain();
  const auto out_of_memory = [&] {
    return label() + ": out of memory on the new mesh. The mesh and its fields are unchanged";
  };
  std::optional<Routes> routes;
  std::vector<int> sources(next.blocks().size(), -1);
  std::vector<std::int64_t> growth(sources.size());
  std::vector<std::byte> records;
  std::vector<Destination> destinations;
  comm.together(explained(out_of_memory, [&] {
    routes.emplace(next);
    std::vector<int> changed;
    for (const int slot : routes_.slots()) {
      const Node node = domain.node_of(mesh_->layout().blocks()[slot]);
      if (const Block* same = next.own_block(node); same != nullptr && domain.node_of(*same) == node) {
        sources[same->slot] = slot;
        growth[same->slot] = store_.segments()[slot].count;
      } else {
        changed.push_back(slot);
      }
    }
    records = store_.fetch_blocks(changed);
    std::vector<ParticleBlock> blocks;
    std::vector<int> homes;
    for (const int slot : changed) {
      homes.insert(homes.end(), store_.segments()[slot].count, static_cast<int>(blocks.size()));
      blocks.push_back(routes_.describe(slot));
    }
    destinations = destinations_of(records.size(), [&](std::int64_t at) {
      const Position position = format_.position(&records[at * format_.bytes()]);
      const ParticleBlock& home = blocks[homes[at]];
      // One that a launch has complained of lies outside its block.
      return routes->destination(home.holds(position) ? position : home.lower);
    });
  }));
  const std::vector<Arrivals> arrivals =
      comm.or_abort(explained(out_of_memory, [&] { return send(*routes, records, destinations); }));
  const auto store = std::make_shared<ParticleStore>(mesh_->backend(), format_.bytes(), sources.size());
  make_room(*store, arrivals, growth);
  comm.together(explained(out_of_memory, [&] {
    store->take_over(store_, sources);
    for (const Arrivals& each : arrivals) store->append(each.records, each.slots);
  }));
  return [this, store, made = std::move(*routes)]() mutable {
    store_ = std::move(*store);
    routes_ = std::move(made);
    deposit_plans_.clear();
  };
}

const Values& ParticlesState::box_memory(std::size_t number, Element element, std::int64_t size) {
  Values& values = box_memory_[{number, element.scalar_bytes}];
  if (!values.can_hold(element.components, size)) values = values.grown(mesh_->backend(), element, size);
  return values;
}

const DepositPlan& ParticlesState::deposit_plan(const FieldState& field, const BlockBoxes& boxes) {
  const auto [dimensions, margin, nodal] = boxes.shape();
  return deposit_plans_.try_emplace({dimensions, nodal, margin}, field, boxes, routes_.slots()).first->second;
}

}  // namespace amr::detail
