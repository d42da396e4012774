#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <amr/detail/sites.hpp>
#include <amr/field.hpp>

namespace amr {

/// Records fields at fixed positions. Stations follow regrids, and their cost does not depend on the size of the mesh.
template <class T, int D>
class Stations {
 public:
  Stations(const Mesh<D>& mesh, std::span<const std::array<double, D>> positions)
      : state_(detail::make_stations(detail::Internals::of(mesh), detail::coordinates_of<D>(positions),
                                     detail::element_of<T>)) {}

  /// Appends a row with the value that `field.at` would give at each position. The row stays on the device, so this
  /// call does not wait for a GPU.
  void record(const Field<T, D>& field) { detail::record_at_stations(state_.get(), *detail::Internals::of(field)); }

  /// Returns the rows that were recorded since the last call, one after another. Every rank gets all of them.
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
