#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <amr/mesh.hpp>

#include "device/device.hpp"
#include "field/values.hpp"
#include "halo/plans.hpp"
#include "mesh/fine_faces.hpp"
#include "mesh/layout.hpp"
#include "mesh/new_levels.hpp"

namespace amr::detail {

class FieldState;

/// A layout with the plans made for it. A regrid replaces it as a whole.
class PlannedLayout {
 public:
  PlannedLayout(Processor& processor, const Domain& domain, std::vector<std::int8_t> levels);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  Plans& plans(const Scheme& scheme);
  /// Memory for what the rims of one launch read. It holds until the next call.
  std::byte* gather_space(std::size_t bytes);
  const FineFaces& fine_faces(int axis);
  /// Memory for flux `number` of one launch, on the fine faces.
  const Values& flux_space(std::size_t number, Element element, std::int64_t size);

 private:
  Processor* processor_;
  Layout layout_;
  std::map<Scheme, Plans> plans_;
  Buffer gather_space_;
  std::size_t gather_bytes_ = 0;
  std::map<int, FineFaces> fine_faces_;
  std::map<std::pair<std::size_t, int>, Values> flux_spaces_;  ///< by number and size of a scalar
};

/// What an amr::Mesh shares with its fields.
class MeshState {
 public:
  MeshState(Processor& processor, const Domain& domain, int start_level);

  [[nodiscard]] Processor& processor() const { return *processor_; }
  [[nodiscard]] PlannedLayout& planned() const { return *planned_; }
  [[nodiscard]] const Layout& layout() const { return planned_->layout(); }
  [[nodiscard]] const Domain& domain() const { return layout().domain(); }

  /// These fail with `who` at the head of the message.
  void check_level(const std::string& who, int level) const;
  void check_axis(const std::string& who, int axis) const;

  void attach(FieldState& field) { fields_.push_back(&field); }
  void detach(FieldState& field) { std::erase(fields_, &field); }

  void mark(const Index& block, Mark mark);
  /// Changes nothing if it throws.
  bool regrid(const RegridOptions& options);

 private:
  void move_to(std::vector<std::int8_t> levels);
  [[nodiscard]] double bytes_of_fields(const std::vector<std::int8_t>& levels) const;

  Processor* processor_;
  std::unique_ptr<PlannedLayout> planned_;
  std::vector<Mark> marks_;  ///< by block number
  std::vector<FieldState*> fields_;
};

}  // namespace amr::detail
