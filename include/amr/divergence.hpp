// Face fields whose divergence survives regrids and coarse-fine interfaces.
#pragma once

#include <array>
#include <span>

#include <amr/field.hpp>

namespace amr {

namespace detail {
void keep_divergence(std::span<FieldState* const> fields);
}

/// From now on, regrids and halos prolong these fields together, so that each fine cell has the divergence of its
/// parent. They hold the components of one vector, on the faces across x and across y. The tie stays with the fields
/// in a `swap`, and a field that is made like one of them is not tied.
template <class T>
void keep_divergence(Field<T, 2>& x, Field<T, 2>& y) {
  detail::keep_divergence(std::array{detail::Internals::of(x), detail::Internals::of(y)});
}

template <class T>
void keep_divergence(Field<T, 3>& x, Field<T, 3>& y, Field<T, 3>& z) {
  detail::keep_divergence(std::array{detail::Internals::of(x), detail::Internals::of(y), detail::Internals::of(z)});
}

}  // namespace amr
