// The parameters of a function that runs on particles.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <amr/accessors.hpp>
#include <amr/detail/lattice.hpp>

#ifdef AMR_DETAIL_CUDA_SOURCE
#include <amr/detail/cuda/sink.hpp>
#define AMR_DETAIL_SINK detail::cuda::Sink
#else
#define AMR_DETAIL_SINK detail::Sink
#endif

namespace amr {

/// The particle on which a function runs. `P` is a plain struct with a member `std::array<double, D> position`, and is
/// `const` in a function that does not change it.
template <class P>
class Particle {
 public:
  AMR_DETAIL_ANYWHERE Particle(P* value, std::int64_t id, const detail::ParticleBlock* block,
                               detail::ParticleVisit* visit)
      : value_(value), id_(id), block_(block), visit_(visit) {}
  /// A helper that only reads it may take an `amr::Particle<const P>`.
  AMR_DETAIL_ANYWHERE operator Particle<const P>() const
    requires(!std::is_const_v<P>)
  {
    return {value_, id_, block_, visit_};
  }

  AMR_DETAIL_ANYWHERE P* operator->() const { return value_; }
  AMR_DETAIL_ANYWHERE P& operator*() const { return *value_; }

  /// Returns the number that the particle got when it was added, and keeps for good.
  [[nodiscard]] AMR_DETAIL_ANYWHERE std::int64_t id() const { return id_; }
  /// Returns the level of the block in which the particle was when the launch began.
  [[nodiscard]] AMR_DETAIL_ANYWHERE int level() const { return block_->level; }
  /// Returns the widths of the cells of that block. Among layers, the last is that of the layer at its position.
  [[nodiscard]] AMR_DETAIL_ANYWHERE auto spacing() const {
    std::remove_const_t<decltype(P::position)> widths{};
    for (std::size_t axis = 0; axis < widths.size(); ++axis) widths[axis] = block_->spacing[axis];
    if (block_->layers > 0) {
      const double* below = block_->faces + block_->layer_at(value_->position.back());
      widths.back() = below[1] - below[0];
    }
    return widths;
  }

  /// The particle is gone once the launch has ended. What the function deposits or returns still counts.
  AMR_DETAIL_ANYWHERE void remove() const {
    static_assert(!std::is_const_v<P>, "only an amr::Particle<P> without 'const' can be removed");
    visit_->is_removed = true;
  }

 private:
  P* value_;
  std::int64_t id_;
  const detail::ParticleBlock* block_;
  detail::ParticleVisit* visit_;
};

/// Reads a field of any centring near the particle, as it was before the launch.
template <class T, int D>
class Sample : detail::CheckedFieldType<T, D> {
  using Scalar = detail::ScalarOf<T>;

 public:
  AMR_DETAIL_ANYWHERE Sample(const detail::Lattice<D>* lattice, const detail::BoxBinding& field, int number,
                             detail::ParticleVisit* visit)
      : lattice_(lattice),
        values_(static_cast<const Scalar*>(field.values)),
        stride_(field.stride),
        number_(number),
        visit_(visit) {}

  /// Interpolates linearly along each axis, as `Field::at` does. An integer field gives the value at its nearest point.
  [[nodiscard]] AMR_DETAIL_ANYWHERE T operator()(const std::array<double, D>& position) const {
    return read<std::integral<Scalar>>(position);
  }
  /// Returns the value of the cell that holds the position, or along a nodal axis of the nearest point.
  [[nodiscard]] AMR_DETAIL_ANYWHERE T nearest(const std::array<double, D>& position) const {
    return read<true>(position);
  }

 private:
  template <bool Nearest>
  [[nodiscard]] AMR_DETAIL_ANYWHERE T read([[maybe_unused]] const std::array<double, D>& position) const {
#ifdef AMRCC
    return *reinterpret_cast<const T*>(values_);
#else
    T value{};
    detail::Between<D> found;
    if (lattice_->template find<Nearest>(position, found)) [[likely]] {
      for (int c = 0; c < detail::Components<T>::count; ++c)
        detail::Components<T>::data(value)[c] = blend<Nearest, D>(values_ + (c * stride_) + found.first, found);
    } else {
      visit_->note(detail::ParticleFault::beyond_reach, number_);
    }
    return value;
#endif
  }

  template <bool Nearest, int Axes>
  AMR_DETAIL_ANYWHERE Scalar blend(const Scalar* first, const detail::Between<D>& found) const {
    if constexpr (Axes == 0) {
      return *first;
    } else if constexpr (Nearest) {
      return blend<Nearest, Axes - 1>(first + (found.weight[Axes - 1] < 0.5 ? 0 : lattice_->stride(Axes - 1)), found);
    } else {
      const Scalar lower = blend<Nearest, Axes - 1>(first, found);
      const Scalar upper = blend<Nearest, Axes - 1>(first + lattice_->stride(Axes - 1), found);
      return lower + (static_cast<Scalar>(found.weight[Axes - 1]) * (upper - lower));
    }
  }

  const detail::Lattice<D>* lattice_;
  const Scalar* values_;
  std::int64_t stride_;
  int number_;
  detail::ParticleVisit* visit_;
};

/// Adds to a field of any centring near the particle. The field changes once the launch has ended.
template <class T, int D>
class AMR_DETAIL_VARIANT Deposit : detail::CheckedFieldType<T, D> {
  static_assert(std::floating_point<detail::ScalarOf<T>>, "an amr::Deposit needs a field of float or of double");

 public:
  AMR_DETAIL_ANYWHERE Deposit(const detail::Lattice<D>* lattice, const AMR_DETAIL_SINK& sink, int number,
                              detail::ParticleVisit* visit)
      : lattice_(lattice), sink_(sink), number_(number), visit_(visit) {}

  /// Raises the integral of the field by `amount`, which is spread with the weights of `Sample`: the cloud in cell.
  AMR_DETAIL_ANYWHERE void add([[maybe_unused]] const std::array<double, D>& position,
                               [[maybe_unused]] const T& amount) const {
#ifndef AMRCC
    detail::Between<D> found;
    if (!lattice_->template find<false>(position, found)) [[unlikely]]
      return visit_->note(detail::ParticleFault::beyond_reach, number_);
    ++visit_->deposits;
    // The amount may lie in a particle, which for all that a compiler knows is among the points.
    const T amounts = amount;
    for (int c = 0; c < detail::Components<T>::count; ++c) {
      const double own = detail::Components<T>::at(amounts, c);
      if (own - own != 0) [[unlikely]]
        visit_->note(detail::ParticleFault::amount, number_);
      else if (sink_.expects(c, own))
        share<D>(c, found.first, own, found);
    }
#endif
  }

 private:
  template <int Axes>
  AMR_DETAIL_ANYWHERE void share(int component, std::int64_t first, double amount,
                                 const detail::Between<D>& found) const {
    if constexpr (Axes == 0) {
      sink_.add(component, first, amount);
    } else {
      const double upper = amount * found.weight[Axes - 1];
      share<Axes - 1>(component, first, amount - upper, found);
      share<Axes - 1>(component, first + lattice_->stride(Axes - 1), upper, found);
    }
  }

  const detail::Lattice<D>* lattice_;
  AMR_DETAIL_SINK sink_;
  int number_;
  detail::ParticleVisit* visit_;
};

}  // namespace amr

#undef AMR_DETAIL_SINK
