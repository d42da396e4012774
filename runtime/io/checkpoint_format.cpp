#include "io/checkpoint_format.hpp"

#include <set>

#include "fail.hpp"

namespace amr::detail {
namespace {

/// HDF5 gives a meaning to slashes and to a lone dot, and has no empty names.
std::string as_link(const std::string& name) {
  if (name.empty() || name == ".") return name.empty() ? "%" : "%2E";
  std::string link;
  for (const char letter : name)
    link += letter == '/' ? "%2F" : (letter == '%' ? "%25" : (letter == '\0' ? "%00" : std::string(1, letter)));
  return link;
}

}  // namespace

CheckpointParts::CheckpointParts(const char* who, std::span<const Kept> kept, const MeshState* mesh) {
  std::set<std::string> paths;
  for (const Kept& each : kept) {
    const char* kind = each.field_ != nullptr ? "fields" : (each.particles_ != nullptr ? "particles" : "values");
    const std::string path = text('/', kind, '/', as_link(each.name_));
    if (!paths.insert(path).second)
      fail(who, ": two ", each.particles_ != nullptr ? "sets of " : "", kind, " have the name '", each.name_, "'");
    signature.add(path);
    if (each.particles_ != nullptr) {
      ParticlesState& state = each.particles_->state();
      if (&state.mesh().whole() != mesh)
        fail(who, ": ", state.label(), mesh != nullptr ? " are on another mesh" : " need their mesh as an argument");
      particles.push_back({each.name_, path, &state});
      continue;
    }
    if (each.field_ == nullptr) {
      values.push_back({each.name_, path, &each.value_});
      continue;
    }
    FieldState& field = each.field_->state();
    if (&field.mesh()->whole() != mesh)
      fail(who, ": ", field.label(), mesh != nullptr ? " is on another mesh" : " needs its mesh as an argument");
    fields.push_back({each.name_, path, &field});
  }
}

std::vector<Sheet> sheets_of(const std::string& path, const Plans& plans, const Scheme& scheme, const Domain& whole,
                             const std::vector<Leaf>& order) {
  const Domain listed = plans.storage().domain().dimensions < whole.dimensions ? whole.surface() : whole;
  std::vector<Sheet> sheets{{path, -1, &plans.storage(), scheme.nodal, listed, order}};
  std::erase_if(sheets[0].order, [&](const Leaf& block) {
    return !plans.storage().layout().is_in(scheme.region, listed.node_of(block));
  });
  for (int boundary = 0; boundary < boundary_count; ++boundary) {
    if (!has(scheme.varying_boundaries, boundary)) continue;
    const BoundaryStorage& stored = plans.boundaries()->at(boundary);
    sheets.push_back({text(path, "/wall", boundary),
                      boundary,
                      &stored.storage(),
                      stored.scheme().nodal,
                      domain_along_boundary(listed, boundary),
                      {}});
    for (const Leaf& block : order)
      if (listed.lies_at(listed.node_of(block), boundary / 2, side_of(boundary)))
        sheets.back().order.push_back({without_axis(block.position, boundary / 2, 0), block.level});
  }
  return sheets;
}

std::uint32_t dataset_checksum(const std::string& path, std::span<const std::byte> bytes) {
  return checksum(bytes, checksum(bytes_of(path)));
}

void add_with_checksum(hdf5::Outline& outline, hdf5::Outline::Dataset dataset) {
  outline.set(dataset.path, "crc32", std::array{dataset_checksum(dataset.path, dataset.contents)});
  outline.datasets.push_back(std::move(dataset));
}

std::string in_words(NumberType type, std::int64_t count) {
  const char* sign = type.kind == NumberType::Kind::unsigned_integer ? "unsigned " : "";
  const std::string one = type.kind == NumberType::Kind::real ? (type.bytes == 4 ? "float" : "double")
                                                              : text(sign, 8 * type.bytes, "-bit integer");
  return text(count, ' ', one, count == 1 ? "" : "s");
}

std::uint32_t block_checksum(const Sheet& sheet, const Leaf& block, std::span<const std::byte> bytes) {
  const Node node = sheet.domain.node_of(block);
  const std::array<std::int32_t, 4> place{sheet.domain.root_number(node), node.position[0], node.position[1],
                                          node.position[2]};
  return checksum(bytes, dataset_checksum(sheet.path, std::as_bytes(std::span(place).first(node.depth > 0 ? 4 : 1))));
}

std::vector<std::uint8_t> flags_of(Axes axes, int dimensions) {
  std::vector<std::uint8_t> flags(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) flags[axis] = has(axes, axis) ? 1 : 0;
  return flags;
}

std::vector<hdf5::Outline::Dataset> describe_domain(const Domain& domain) {
  const auto axes = static_cast<std::size_t>(domain.dimensions);
  const int block_cells = domain.edge(0, 0);
  std::vector datasets{hdf5::dataset_of<int>("/mesh/blocks", {domain.blocks.data(), axes}),
                       hdf5::dataset_of<int>("/mesh/block_cells", {&block_cells, 1}),
                       hdf5::dataset_of<int>("/mesh/levels", {&domain.levels, 1}),
                       hdf5::dataset_of<double>("/mesh/lower", {domain.lower.data(), axes}),
                       hdf5::dataset_of<double>("/mesh/upper", {domain.upper.data(), axes}),
                       hdf5::dataset_of<bool>("/mesh/periodic", {domain.periodic.data(), axes})};
  if (domain.layers) datasets.push_back(hdf5::dataset_of<double>("/mesh/layers", domain.layers->faces()));
  return datasets;
}

}  // namespace amr::detail
