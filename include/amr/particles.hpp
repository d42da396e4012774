#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <amr/detail/particle_handle.hpp>
#include <amr/detail/particle_work.hpp>
#include <amr/mesh.hpp>

namespace amr {

struct ParticleOptions {
  /// A particle counts as so many cells when blocks are shared among the ranks.
  int cost = 4;
};

/// A boundary condition for `Particles::set_boundary`, as `absorbing` and `reflecting` return it. `P` is void if it
/// suits every struct.
template <class P>
struct ParticleBoundary {
  detail::ParticleRule rule;
};

/// An open boundary: a particle that crosses it is removed.
inline ParticleBoundary<void> absorbing() { return {{detail::ParticleRule::Kind::absorbing}}; }

/// The condition that a particle which crosses the boundary is mirrored in it. Each vector that is named, as in
/// `amr::reflecting(&Star::velocity)`, changes the sign of its component across the boundary.
inline ParticleBoundary<void> reflecting() { return {{detail::ParticleRule::Kind::reflecting}}; }
template <class P, std::size_t D, std::floating_point... S>
ParticleBoundary<P> reflecting(std::array<S, D> P::*... vectors) {
  static_assert(D == std::tuple_size_v<decltype(P::position)>, "a reflected vector has a component for each axis");
  const auto any = std::make_unique<P>();
  const auto offset_of = [&](const auto& member) {
    return static_cast<std::size_t>(reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(any.get()));
  };
  return {{detail::ParticleRule::Kind::reflecting, {{offset_of((*any).*vectors), sizeof(S)}...}}};
}

/// Holds particles of the struct `P`. Each lies in the block that holds its position, and follows it through regrids
/// and between ranks. It can be moved but not copied, and may outlive its mesh. All ranks make the same calls.
template <class P>
class Particles {
  static constexpr int dimensions = std::tuple_size_v<decltype(P::position)>;

 public:
  Particles(const Mesh<dimensions>& mesh, std::string name, const ParticleOptions& options = {})
      : handle_(detail::Internals::of(mesh), std::move(name), type(), options.cost) {}

  [[nodiscard]] const std::string& name() const { return handle_.name(); }
  /// Returns the number of particles on all ranks.
  [[nodiscard]] std::int64_t size() const { return handle_.size(); }

  /// Until this is called, it is an error for a particle to cross that boundary.
  void set_boundary(int axis, Side side, const ParticleBoundary<P>& boundary) {
    handle_.set_boundary(axis, side, boundary.rule);
  }
  void set_boundary(int axis, Side side, const ParticleBoundary<void>& boundary) {
    handle_.set_boundary(axis, side, boundary.rule);
  }

  /// Adds particles, which get consecutive ids, and returns the first. Every rank passes the same list. Within
  /// `with_values_of_each_rank` each passes its own, and they are added in the order of the ranks.
  std::int64_t add(std::span<const P> particles) { return handle_.add(std::as_bytes(particles)); }
  std::int64_t add(const P& particle) { return add(std::span(&particle, 1)); }

  /// These return all particles, and their ids, in the order of those. Every rank gets all.
  [[nodiscard]] std::vector<P> to_vector() const {
    std::vector<P> values(size());
    handle_.copy_values(std::as_writable_bytes(std::span(values)));
    return values;
  }
  [[nodiscard]] std::vector<std::int64_t> ids() const {
    std::vector<std::int64_t> all(size());
    handle_.copy_ids(all);
    return all;
  }

 private:
  friend struct detail::Internals;

  static detail::ParticleType type() {
    static_assert(
        requires { detail::ParticleMembers<P>::list; },
        "include the header that amrcc has made of a kernel file in which a function takes this struct as an "
        "amr::Particle");
    return {sizeof(P), sizeof(detail::ParticleRecord<P>), detail::ParticleMembers<P>::list};
  }

  detail::ParticleHandle handle_;
};

/// Refers to particles of any struct.
class ParticlesRef {
 public:
  template <class P>
  ParticlesRef(const Particles<P>& particles) : handle_(&detail::Internals::handle_of(particles)) {}

  [[nodiscard]] const std::string& name() const { return handle_->name(); }

 private:
  friend struct detail::Internals;
  [[nodiscard]] const detail::ParticleHandle& handle() const { return *handle_; }

  const detail::ParticleHandle* handle_;
};

}  // namespace amr
