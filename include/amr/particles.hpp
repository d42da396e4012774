#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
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

/// The boundary conditions of `Particles::set_boundary`, as the two functions below return them.
struct Absorbing {};
template <class... Members>
struct Reflecting {
  std::tuple<Members...> vectors;
};

/// An open boundary: a particle that crosses it is removed.
constexpr Absorbing absorbing() { return {}; }

/// A particle that crosses the boundary is mirrored in it. Each vector that is named, as in
/// `amr::reflecting(&Star::velocity)`, changes the sign of its component across the boundary.
template <class... Members>
constexpr Reflecting<Members...> reflecting(Members... vectors) {
  return {{vectors...}};
}

/// Holds particles of the struct `P`. Each lies in the block that holds its position, and follows it through regrids
/// and between ranks. It can be moved but not copied, and may outlive its mesh. All ranks make the same calls.
template <class P>
class Particles {
  static_assert(std::is_default_constructible_v<P>, "the struct of a particle needs a constructor without arguments");
  static constexpr int dimensions = std::tuple_size_v<decltype(P::position)>;

 public:
  Particles(const Mesh<dimensions>& mesh, std::string name, const ParticleOptions& options = {})
      : handle_(detail::Internals::of(mesh), std::move(name), type(), options.cost) {}

  [[nodiscard]] const std::string& name() const { return handle_.name(); }
  /// Returns the number of particles on all ranks.
  [[nodiscard]] std::int64_t size() const { return handle_.size(); }

  /// Until this is called, it is an error for a particle to cross that boundary.
  void set_boundary(int axis, Side side, Absorbing /*boundary*/) {
    handle_.set_boundary(axis, side, {detail::ParticleRule::Kind::absorbing});
  }
  template <class... Members>
  void set_boundary(int axis, Side side, const Reflecting<Members...>& boundary) {
    const auto rule_for = [](auto... vectors) {
      return detail::ParticleRule{detail::ParticleRule::Kind::reflecting, {place_of(vectors)...}};
    };
    handle_.set_boundary(axis, side, std::apply(rule_for, boundary.vectors));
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

  template <class Member>
  static detail::ParticleRule::Vector place_of(Member member) {
    const P any{};
    using Vector = std::remove_cvref_t<decltype(any.*member)>;
    static_assert(
        std::same_as<Vector, std::array<double, dimensions>> || std::same_as<Vector, std::array<float, dimensions>>,
        "amr::reflecting takes members that are a std::array of double or float, with a component for each axis");
    return {
        static_cast<std::size_t>(reinterpret_cast<const char*>(&(any.*member)) - reinterpret_cast<const char*>(&any)),
        sizeof(typename Vector::value_type)};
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
  explicit ParticlesRef(const detail::ParticleHandle* handle) : handle_(handle) {}
  [[nodiscard]] const detail::ParticleHandle& handle() const { return *handle_; }

  const detail::ParticleHandle* handle_;
};

}  // namespace amr
