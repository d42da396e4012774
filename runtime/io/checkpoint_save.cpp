#include <array>
#include <utility>

#include "device/profile.hpp"
#include "fail.hpp"
#include "io/checkpoint_format.hpp"
#include "io/listing.hpp"
#include "io/saved_particles.hpp"
#include "io/shared_file.hpp"
#include "mesh/curve.hpp"
#include "probes/stations.hpp"

namespace amr::detail {
namespace {

void outline_mesh(hdf5::Outline& outline, MeshState& mesh, std::span<const Leaf> order) {
  for (auto& dataset : describe_domain(mesh.domain())) add_with_checksum(outline, std::move(dataset));
  const std::vector<Mark>& marks = mesh.gather_marks();
  std::vector<std::int8_t> own_marks;
  std::vector<std::int8_t> levels;
  std::vector<int> positions;
  for (const Leaf& leaf : order) {
    levels.push_back(static_cast<std::int8_t>(leaf.level));
    positions.insert(positions.end(), leaf.position.begin(), leaf.position.begin() + mesh.domain().dimensions);
    if (const Block* own = mesh.layout().own_block(leaf.number))
      own_marks.push_back(static_cast<std::int8_t>(marks[own->slot]));
  }
  add_with_checksum(outline,
                    hdf5::dataset_of<int>("/mesh/max_block_cells", std::array{1 << mesh.domain().max_edge_log2}));
  add_with_checksum(outline, hdf5::dataset_of<std::int8_t>("/mesh/block_levels", levels));
  add_with_checksum(outline, hdf5::dataset_of<int>("/mesh/block_positions", positions));
  add_with_checksum(outline, hdf5::dataset_of<std::int8_t>("/mesh/marks", mesh.comm().gather(own_marks)));
}

void outline_field(hdf5::Outline& outline, const std::string& path, const FieldState& field) {
  std::vector<std::int8_t> kinds;
  std::vector<double> values;
  std::vector<std::int64_t> wholes;
  for (const BoundaryCondition& boundary : field.boundaries()) {
    kinds.push_back(static_cast<std::int8_t>((boundary.dirichlet ? dirichlet_bit : 0) |
                                             (boundary.varies ? varies_bit : 0) | (boundary.is_whole ? whole_bit : 0)));
    values.push_back(boundary.value);
    wholes.push_back(boundary.whole);
  }
  add_with_checksum(outline, hdf5::dataset_of<std::uint8_t>(
                                 path + "/sampled", flags_of(field.scheme().nodal, field.mesh()->domain().dimensions)));
  if (field.region())
    add_with_checksum(outline, hdf5::dataset_of<std::uint8_t>(path + "/region", field.region()->blocks()));
  add_with_checksum(outline, hdf5::dataset_of<std::int8_t>(path + "/wall_kinds", kinds));
  add_with_checksum(outline, hdf5::dataset_of<double>(path + "/wall_values", values));
  add_with_checksum(outline, hdf5::dataset_of<std::int64_t>(path + "/wall_integers", wholes));
}

/// A sheet's values go to one dataset, and its checksums to the next.
struct SheetWriter {
  FieldState* field;
  Sheet sheet;
  Listing listing;
  std::size_t dataset;

  void write(const SharedFile& file) const {
    Comm& comm = field->mesh()->comm();
    const std::int64_t point_bytes = field->element().bytes();
    const auto out_of_memory = [&] { return "save_checkpoint: out of memory for a copy of " + field->label(); };
    std::vector<std::byte> values;
    comm.together(explained(out_of_memory, [&] { values.resize(listing.own_points * point_bytes); }));
    comm.or_abort(explained(out_of_memory, [&] { field->extract(listing.excerpts, values, true, sheet.boundary); }));
    comm.together([&] {
      std::vector<std::uint32_t> checksums;
      std::span<const std::byte> left = values;
      for (const Excerpt& excerpt : listing.excerpts) {
        const auto block = left.first(volume(excerpt.box.size) * point_bytes);
        checksums.push_back(block_checksum(sheet, sheet.order[listing.first_block + checksums.size()], block));
        left = left.subspan(block.size());
      }
      file.write(dataset, listing.first_point * point_bytes, values);
      file.write(dataset + 1, listing.first_block * std::int64_t{sizeof(std::uint32_t)}, bytes_of(checksums));
    });
  }
};

}  // namespace

void save(const Path& file, MeshState& mesh, std::span<const Kept> kept, const FileOptions& options) {
  if (&mesh.whole() != &mesh) return save(file, mesh.whole(), kept, options);
  const CheckpointParts parts("save_checkpoint", kept, &mesh);
  const Timed timed(mesh.backend(), "(save_checkpoint)");
  hdf5::Outline outline{.groups = {"/fields", "/values"}, .datasets = {}, .attributes = {}, .is_guarded = true};
  outline.set("/", version_attribute, std::array{checkpoint_version});
  for (const auto& [name, path, value] : parts.values) {
    std::vector<std::byte> bytes = value->get();
    add_with_checksum(outline, {path, value->type, {std::ssize(bytes) / value->type.bytes}, std::move(bytes)});
  }
  Comm& comm = mesh.comm();
  comm.begin("save_checkpoint", file.native(), parts.signature.value());
  const std::vector<Leaf> order = leaves_along_curve(mesh.layout().forest());
  outline_mesh(outline, mesh, order);
  for (auto& [name, rows] : untaken_rows(mesh))
    add_with_checksum(outline,
                      {"/stations/" + name, number_type_of<std::uint8_t>, {std::ssize(rows)}, std::move(rows)});

  std::vector<SheetWriter> writers;
  for (const auto& [name, path, field] : parts.fields) {
    outline_field(outline, path, *field);
    const Element element = field->element();
    for (Sheet& sheet : sheets_of(path, field->plans(), field->scheme(), mesh.domain(), order)) {
      Listing listing(sheet.storage->layout(), sheet.order, sheet.nodal, element.components);
      outline.datasets.push_back(
          {sheet.path + "/values", hdf5::type_of(element), {listing.points, element.components}});
      outline.datasets.push_back({sheet.path + "/checksums", number_type_of<std::uint32_t>, {listing.blocks}});
      writers.push_back({field, std::move(sheet), std::move(listing), outline.datasets.size() - 2});
    }
  }

  std::vector<ParticleWriter> particles;
  particles.reserve(parts.particles.size());
  for (const auto& part : parts.particles) particles.emplace_back(part, outline);

  SharedFile shared(comm, file, outline, options);
  for (const ParticleWriter& writer : particles) comm.together([&] { writer.write(shared); });
  for (const SheetWriter& writer : writers) writer.write(shared);
  shared.complete();
}

}  // namespace amr::detail
