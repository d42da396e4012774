#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <amr/field_ref.hpp>
#include <amr/files/options.hpp>
#include <amr/particles.hpp>

namespace amr {

namespace detail {
class Series;
}  // namespace detail

/// A time series for ParaView. The stem "out/run" gives out/run_0000.hdf and so on, and their index out/run.hdf.series.
class Snapshots {
 public:
  template <int D>
  Snapshots(const Mesh<D>& mesh, const std::filesystem::path& stem, const FileOptions& options = {})
      : Snapshots(detail::Internals::of(mesh), stem, options) {}

  /// Copies the fields, and writes them while the program goes on. It first does what `wait` does.
  void write(double time, const std::vector<FieldRef>& fields);
  /// The same for particles, with all their members. They need a series of their own.
  void write(double time, ParticlesRef particles);
  /// Returns once the last snapshot is on the disk, or throws if it could not be written. The destructor waits too.
  /// It prints a failure, and makes the program's status 1.
  void wait();

  Snapshots(Snapshots&&) noexcept;
  Snapshots& operator=(Snapshots&&) noexcept;
  Snapshots(const Snapshots&) = delete;
  Snapshots& operator=(const Snapshots&) = delete;
  ~Snapshots();

 private:
  friend class Kept;
  Snapshots(std::shared_ptr<detail::MeshState> mesh, const std::filesystem::path& stem, const FileOptions& options);
  [[nodiscard]] detail::Series& series() const;

  std::unique_ptr<detail::Series> series_;
};

}  // namespace amr
