// What saving and loading a checkpoint share. docs/files.md describes the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <amr/files/checkpoint.hpp>

#include "field/field_state.hpp"
#include "io/hdf5.hpp"

namespace amr::detail {

inline constexpr int checkpoint_version = 1;
inline constexpr const char* version_attribute = "amrcc_checkpoint_version";

/// The bits of a boundary condition's entry in `wall_kinds`.
inline constexpr int dirichlet_bit = 1;
inline constexpr int varies_bit = 2;
inline constexpr int whole_bit = 4;

/// The user's list, sorted out.
struct CheckpointParts {
  /// Throws for a name that comes twice, and for a field of another mesh.
  CheckpointParts(const char* who, std::span<const Kept> kept, const MeshState* mesh);

  struct FieldPart {
    std::string name;
    std::string path;
    FieldState* state;
  };
  struct ValuePart {
    std::string name;
    std::string path;
    const StoredValue* value;
  };

  std::vector<FieldPart> fields;
  std::vector<ValuePart> values;
  Signature signature;
};

/// The blocks of a field, or those of a boundary condition whose values vary along the boundary.
struct Sheet {
  std::string path;
  int boundary;  ///< as in `Scheme`
  const BlockStorage* storage;
  Axes nodal;
  std::vector<int> order;
};

/// `order` lists the blocks of the whole mesh.
std::vector<Sheet> sheets_of(const std::string& path, const Plans& plans, const Scheme& scheme,
                             const std::vector<int>& order);

/// Checksums start from the path, and a block's from its number too, so that nothing can change places unseen.
std::uint32_t dataset_checksum(const std::string& path, std::span<const std::byte> bytes);
std::uint32_t block_checksum(const std::string& path, std::int32_t block, std::span<const std::byte> bytes);

std::vector<std::uint8_t> flags_of(Axes axes, int dimensions);

/// A mesh's options, each as the dataset that holds it.
std::vector<hdf5::Outline::Dataset> describe_domain(const Domain& domain);

template <class T>
hdf5::Outline::Dataset dataset_of(std::string path, std::span<const T> numbers) {
  const auto bytes = std::as_bytes(numbers);
  return {std::move(path), number_type_of<T>, {std::ssize(numbers)}, {bytes.begin(), bytes.end()}};
}

}  // namespace amr::detail
