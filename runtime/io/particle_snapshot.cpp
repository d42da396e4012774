#include "io/particle_snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "io/snapshot.hpp"

namespace amr::detail {
namespace {

constexpr std::byte vtk_vertex{1};
/// A dataset for each column follows. That of the position holds the points.
enum VertexDataset : std::uint8_t { points_of_vertices, ends_of_vertices, vertex_types, first_column };

bool is_position(const ParticleMember& member) { return member.name == std::string_view("position"); }

}  // namespace

ParticleSnapshot::ParticleSnapshot(const ParticlesState& particles, double time, hdf5::Outline& outline)
    : copy_("snapshot", particles) {
  const std::int64_t total = copy_.total;
  outline_snapshot(outline, time);
  outline.set("/VTKHDF", "Type", std::string("UnstructuredGrid"));
  outline.set("/amrcc", "particles", std::array{particles.mesh().domain().dimensions});
  outline.groups.insert(outline.groups.end(), {"/VTKHDF/CellData", "/VTKHDF/FieldData"});
  outline.datasets = {{"/VTKHDF/Connectivity", number_type_of<std::int64_t>, {total}},
                      {"/VTKHDF/Offsets", number_type_of<std::int64_t>, {total + 1}},
                      {"/VTKHDF/Types", number_type_of<std::uint8_t>, {total}}};
  const auto members = particles.format().type().members;
  const bool has_own_id = std::ranges::count(members, std::string_view("id"), &ParticleMember::name) > 0;
  for (const ParticleColumns::Column& column : copy_.columns) {
    const ParticleMember& member = column.member;
    const std::string name = has_own_id && &column == &copy_.columns.back() ? "amr id" : member.name;
    if (is_position(member))
      outline.datasets.push_back({"/VTKHDF/Points", member.type, {total, 3}});
    else
      outline.datasets.push_back({"/VTKHDF/PointData/" + name, member.type, shape_of(member, total)});
  }
  for (const char* name : {"/VTKHDF/NumberOfPoints", "/VTKHDF/NumberOfCells", "/VTKHDF/NumberOfConnectivityIds"})
    outline.datasets.push_back(hdf5::dataset_of<std::int64_t>(name, std::array{total}));
}

void ParticleSnapshot::write(const SharedFile& file) const {
  const auto count_from = [&](std::size_t dataset, std::int64_t first) {
    constexpr std::int64_t bytes = sizeof first;
    file.write_blocks(dataset, first * bytes, copy_.count, bytes, [&](std::int64_t row, std::byte* to) {
      const std::int64_t number = first + row;
      std::memcpy(to, &number, bytes);
    });
  };
  count_from(points_of_vertices, copy_.first);
  count_from(ends_of_vertices, copy_.first + 1);  // the zero with which they start is never written
  file.write(vertex_types, copy_.first, std::vector(copy_.count, vtk_vertex));
  for (std::size_t dataset = first_column; const ParticleColumns::Column& column : copy_.columns) {
    constexpr std::int64_t point_bytes = 3 * sizeof(double);
    const std::size_t bytes = column.member.bytes();
    if (is_position(column.member))
      file.write_blocks(dataset++, copy_.first * point_bytes, copy_.count, point_bytes,
                        [&](std::int64_t row, std::byte* to) {
                          std::fill(std::copy_n(&column.bytes[row * bytes], bytes, to), to + point_bytes, std::byte{});
                        });
    else
      file.write(dataset++, copy_.first_byte(column), column.bytes);
  }
}

}  // namespace amr::detail
