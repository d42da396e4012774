#pragma once

#include <memory>

#include <amr/field.hpp>

namespace amr {

/// While one exists, SIGINT and SIGTERM do not end the process, so that it can write a checkpoint first.
class StopSignals {
 public:
  template <int D>
  explicit StopSignals(const Mesh<D>& mesh) : StopSignals(detail::Internals::of(mesh)) {}
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  StopSignals(StopSignals&&) = delete;
  StopSignals& operator=(StopSignals&&) = delete;
  ~StopSignals();

  /// Whether any rank of the mesh has received a signal. It is collective, and all ranks get the same answer.
  [[nodiscard]] bool received() const;

 private:
  explicit StopSignals(std::shared_ptr<detail::MeshState> mesh);

  std::shared_ptr<detail::MeshState> mesh_;
};

}  // namespace amr
