#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "field/field_state.hpp"

namespace amr::detail {

/// Watches one launch of a kernel from a checked build. It copies the written fields to the host, before and after.
class LaunchChecks {
 public:
  LaunchChecks(const KernelInfo& kernel, std::span<FieldState* const> fields, MeshState& mesh);

  /// Throws for a read that went too far, and for the first NaN that is new. Requires that the written fields have been
  /// told of their change.
  void finish() const;

 private:
  void sync_outputs() const;
  void check_values(std::size_t number) const;

  const KernelInfo* kernel_;
  std::span<FieldState* const> fields_;
  MeshState* mesh_;
  std::vector<std::vector<bool>> was_nan_;  ///< for each field, by component and then by place in its storage
};

}  // namespace amr::detail
