// The checks behind amr::Particles.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "fail.hpp"
#include "particles/particles_state.hpp"

namespace amr::detail {
namespace {

/// Copies the bytes from `offset` on of every record of all ranks, in the order of their ids.
void copy_by_id(const ParticlesState& particles, std::size_t offset, std::size_t bytes, std::span<std::byte> to) {
  Comm& comm = particles.mesh().comm();
  const RecordFormat& format = particles.format();
  comm.begin("a copy of particles", particles.number(), offset);
  comm.or_abort(explained([&] { return particles.label() + ": out of memory for a copy of them all"; },
                          [&] {
                            const std::vector<std::byte> records = comm.gather(particles.own_records());
                            std::vector<std::pair<std::int64_t, const std::byte*>> order;
                            for (std::size_t at = 0; at < records.size(); at += format.bytes())
                              order.emplace_back(format.id(&records[at]), &records[at]);
                            std::ranges::sort(order);
                            for (std::size_t at = 0; at < order.size(); ++at)
                              std::memcpy(&to[at * bytes], order[at].second + offset, bytes);
                          }));
}

std::unique_ptr<ParticlesState> make_particles(std::shared_ptr<MeshState> mesh, std::string name,
                                               const ParticleType& type, int cost) {
  if (cost < 0) fail("particles '", name, "': their cost is ", cost, ", but must not be negative");
  return std::make_unique<ParticlesState>(std::move(mesh), std::move(name), type, cost);
}

}  // namespace

ParticleHandle::ParticleHandle(std::shared_ptr<MeshState> mesh, std::string name, const ParticleType& type, int cost)
    : state_(make_particles(std::move(mesh), std::move(name), type, cost)) {}
ParticleHandle::ParticleHandle(ParticleHandle&& other) noexcept = default;
ParticleHandle& ParticleHandle::operator=(ParticleHandle&& other) noexcept = default;
ParticleHandle::~ParticleHandle() = default;

ParticlesState& ParticleHandle::state() const {
  if (!state_) fail("particles were used after they were moved from");
  return *state_;
}

const std::string& ParticleHandle::name() const { return state().name(); }

std::int64_t ParticleHandle::size() const {
  state().mesh().comm().begin("a count or a copy of particles", state().number());
  return state().total();
}

void ParticleHandle::set_boundary(int axis, Side side, const ParticleRule& rule) {
  ParticlesState& particles = state();
  particles.mesh().check_axis(particles.label(), axis);
  if (particles.mesh().domain().periodic[axis])
    fail(particles.label(), ": axis ", axis, " is periodic, so it has no boundary");
  Signature signature(particles.number(), axis, side, rule.kind);
  for (const ParticleRule::Vector& vector : rule.turned) {
    if (std::ranges::count(rule.turned, vector.offset, &ParticleRule::Vector::offset) > 1)
      fail(particles.label(), ": amr::reflecting names a vector twice");
    if (vector.offset == particles.format().position_member().offset)
      fail(particles.label(),
           ": amr::reflecting mirrors the position by itself. Name only vectors such as the velocity");
    signature.add(vector.offset);
  }
  particles.mesh().comm().begin("particles.set_boundary", signature.value());
  particles.set_rule((2 * axis) + (side == Side::upper ? 1 : 0), rule);
}

std::int64_t ParticleHandle::add(std::span<const std::byte> values) { return state().add(values); }

void ParticleHandle::copy_values(std::span<std::byte> values) const {
  copy_by_id(state(), 0, state().format().type().bytes, values);
}

void ParticleHandle::copy_ids(std::span<std::int64_t> ids) const {
  copy_by_id(state(), state().format().id_member().offset, sizeof(std::int64_t), std::as_writable_bytes(ids));
}

}  // namespace amr::detail
