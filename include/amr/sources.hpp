#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <type_traits>

#include <amr/detail/sites.hpp>
#include <amr/field.hpp>

namespace amr {

/// Fixed positions at which amounts are added to fields. It follows regrids, and its cost does not grow with the mesh.
template <int D>
class Sources {
 public:
  Sources(const Mesh<D>& mesh, std::span<const std::array<double, D>> positions)
      : state_(detail::make_sources(detail::Internals::of(mesh), detail::coordinates_of<D>(positions))) {}

  /// Raises the integral of the field by one amount at each position. The amount is spread over the points around it,
  /// with the weights of `Field::at`.
  template <class T>
    requires std::floating_point<detail::ScalarOf<T>>
  void add(Field<T, D>& field, std::span<const std::type_identity_t<T>> amounts) {
    detail::add_at_sources(state_.get(), *detail::Internals::of(field), std::as_bytes(amounts));
  }

 private:
  detail::Owned<detail::SourcesState> state_;
};

}  // namespace amr
