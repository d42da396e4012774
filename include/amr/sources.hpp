#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <type_traits>

#include <amr/detail/sites.hpp>
#include <amr/field.hpp>

namespace amr {

/// Point sources, which add amounts to fields at fixed positions. They follow regrids, and their cost does not depend
/// on the size of the mesh.
template <int D>
class Sources {
 public:
  Sources(const Mesh<D>& mesh, std::span<const std::array<double, D>> positions)
      : state_(detail::make_sources(detail::Internals::of(mesh), detail::coordinates_of<D>(positions))) {}

  /// Takes one amount for each position, and raises the integral of the field by that amount. It is spread over the
  /// surrounding points with the interpolation weights of `Field::at`.
  template <class T>
    requires std::floating_point<detail::ScalarOf<T>>
  void add(Field<T, D>& field, std::span<const std::type_identity_t<T>> amounts) {
    detail::add_at_sources(state_.get(), *detail::Internals::of(field), std::as_bytes(amounts));
  }

 private:
  detail::Owned<detail::SourcesState> state_;
};

}  // namespace amr
