// The parts of amr::Sources and amr::Stations that do not depend on their types.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <amr/detail/field_handle.hpp>

namespace amr::detail {

class SourcesState;
class StationsState;

template <class State>
using Owned = std::unique_ptr<State, void (*)(State*)>;

// A state is null after a move, and these then throw.
Owned<SourcesState> make_sources(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates);
void add_at_sources(SourcesState* sources, FieldState& field, std::span<const std::byte> amounts);

Owned<StationsState> make_stations(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates, Element element);
void record_at_stations(StationsState* stations, FieldState& field);
std::vector<std::byte> take_from_stations(StationsState* stations);

}  // namespace amr::detail
