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
    const std::string path = (each.field_ != nullptr ? "/fields/" : "/values/") + as_link(each.name_);
    if (!paths.insert(path).second)
      fail(who, ": two ", each.field_ != nullptr ? "fields" : "values", " have the name '", each.name_, "'");
    signature.add(path);
    if (each.field_ == nullptr) {
      values.push_back({each.name_, path, &each.value_});
      continue;
    }
    FieldState& field = each.field_->state();
    if (field.mesh().get() != mesh)
      fail(who, ": ", field.label(), mesh != nullptr ? " is on another mesh" : " needs its mesh as an argument");
    fields.push_back({each.name_, path, &field});
  }
}

std::vector<Sheet> sheets_of(const std::string& path, const Plans& plans, const Scheme& scheme,
                             const std::vector<int>& order) {
  std::vector<Sheet> sheets{{path, -1, &plans.storage(), scheme.nodal, order}};
  const Domain& domain = plans.storage().domain();
  std::erase_if(sheets[0].order, [&](int number) { return !plans.storage().stores(domain.position(number)); });
  for (int boundary = 0; boundary < boundary_count; ++boundary) {
    if (!has(scheme.varying_boundaries, boundary)) continue;
    const BoundaryStorage& stored = *plans.boundaries()->each[boundary];
    sheets.push_back({text(path, "/wall", boundary), boundary, &stored.storage(), stored.scheme().nodal, {}});
    for (const int number : order)
      if (const Index block = domain.position(number); block[boundary / 2] == layer_of(domain, boundary))
        sheets.back().order.push_back(stored.storage().domain().number(without_axis(block, boundary / 2, 0)));
  }
  return sheets;
}

std::uint32_t dataset_checksum(const std::string& path, std::span<const std::byte> bytes) {
  return checksum(bytes, checksum(bytes_of(path)));
}

std::uint32_t block_checksum(const std::string& path, std::int32_t block, std::span<const std::byte> bytes) {
  return checksum(bytes, dataset_checksum(path, std::as_bytes(std::span(&block, 1))));
}

std::vector<std::uint8_t> flags_of(Axes axes, int dimensions) {
  std::vector<std::uint8_t> flags(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) flags[axis] = has(axes, axis) ? 1 : 0;
  return flags;
}

std::vector<hdf5::Outline::Dataset> describe_domain(const Domain& domain) {
  const auto axes = static_cast<std::size_t>(domain.dimensions);
  const int block_cells = domain.edge(0, 0);
  return {dataset_of<int>("/mesh/blocks", {domain.blocks.data(), axes}),
          dataset_of<int>("/mesh/block_cells", {&block_cells, 1}),
          dataset_of<int>("/mesh/levels", {&domain.levels, 1}),
          dataset_of<double>("/mesh/lower", {domain.lower.data(), axes}),
          dataset_of<double>("/mesh/upper", {domain.upper.data(), axes}),
          dataset_of<bool>("/mesh/periodic", {domain.periodic.data(), axes})};
}

}  // namespace amr::detail
