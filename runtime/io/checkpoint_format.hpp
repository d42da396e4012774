// What saving and loading a checkpoint share. docs/files.md describes the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <amr/files/checkpoint.hpp>

#include "field/field_state.hpp"
#include "io/hdf5.hpp"
#include "particles/particles_state.hpp"

namespace amr::detail {

inline constexpr int checkpoint_version = 2;
inline constexpr const char* version_attribute = "amrcc_checkpoint_version";

/// The bits of a boundary condition's entry in `wall_kinds`.
inline constexpr int dirichlet_bit = 1;
inline constexpr int varies_bit = 2;
inline constexpr int whole_bit = 4;

/// The user's list, sorted out.
struct CheckpointParts {
  /// Throws for a name that comes twice, and for a field that is neither of that whole mesh nor of its surface.
  CheckpointParts(const char* who, std::span<const Kept> kept, const MeshState* mesh);

  struct FieldPart {
    std::string name;
    std::string path;
    FieldState* state;
  };
  struct ParticlePart {
    std::string name;
    std::string path;
    ParticlesState* state;
  };
  struct ValuePart {
    std::string name;
    std::string path;
    const StoredValue* value;
  };

  std::vector<FieldPart> fields;
  std::vector<ParticlePart> particles;
  std::vector<ValuePart> values;
  Signature signature;
};

/// The blocks of a field, or those of a boundary condition whose values vary along the boundary.
struct Sheet {
  std::string path;
  int boundary;  ///< as in `Scheme`
  const BlockStorage* storage;
  Axes nodal;
  Domain domain;  ///< of the listed blocks, which may be larger than the storage's
  std::vector<Leaf> order;
};

/// `order` lists the blocks of the whole mesh, as `whole` cuts it. The field may lie on its surface.
std::vector<Sheet> sheets_of(const std::string& path, const Plans& plans, const Scheme& scheme, const Domain& whole,
                             const std::vector<Leaf>& order);

/// Checksums start from the path, and a block's from its place too, so that nothing can change places unseen.
std::uint32_t dataset_checksum(const std::string& path, std::span<const std::byte> bytes);
std::uint32_t block_checksum(const Sheet& sheet, const Leaf& block, std::span<const std::byte> bytes);
void add_with_checksum(hdf5::Outline& outline, hdf5::Outline::Dataset dataset);

/// As in "3 doubles".
std::string in_words(NumberType type, std::int64_t count);

std::vector<std::uint8_t> flags_of(Axes axes, int dimensions);

/// The options that a mesh must share with its checkpoint, each as the dataset that holds it.
std::vector<hdf5::Outline::Dataset> describe_domain(const Domain& domain);

}  // namespace amr::detail
