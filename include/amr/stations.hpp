#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <amr/detail/sites.hpp>
#include <amr/field.hpp>

namespace amr {

/// Fixed positions at which fields are recorded. It follows regrids, and its cost does not grow with the mesh.
template <class T, int D>
class Stations {
 public:
  Stations(const Mesh<D>& mesh, std::span<const std::array<double, D>> positions)
      : state_(detail::make_stations(detail::Internals::of(mesh), detail::coordinates_of<D>(positions),
                                     detail::element_of<T>)) {}

  /// Adds a row of what `field.at` would give. It stays on the device, and nothing waits for it.
  void record(const Field<T, D>& field) { detail::record_at_stations(state_.get(), *detail::Internals::of(field)); }

  /// The rows since the last call, one after the other. Every rank gets them all.
  [[nodiscard]] std::vector<T> take() {
    const std::vector<std::byte> bytes = detail::take_from_stations(state_.get());
    std::vector<T> rows(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(rows)).begin());
    return rows;
  }

 private:
  detail::Owned<detail::StationsState> state_;
};

}  // namespace amr
