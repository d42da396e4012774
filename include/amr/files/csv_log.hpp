#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <amr/field.hpp>
#include <amr/files/options.hpp>

namespace amr {

namespace detail {
class GrowingTable;
}

/// A table that grows by a row at a time, such as the history of some probes. Its file is made at the first row.
class CsvLog {
 public:
  template <int D>
  CsvLog(const Mesh<D>& mesh, const std::filesystem::path& file, const std::vector<std::string>& columns,
         const FileOptions& options = {})
      : CsvLog(*detail::Internals::of(mesh), file, columns, options) {}

  /// Takes one number for each column. It is collective, and rank 0's numbers are written.
  void write(const std::vector<double>& row);

  CsvLog(CsvLog&&) noexcept;
  CsvLog& operator=(CsvLog&&) noexcept;
  CsvLog(const CsvLog&) = delete;
  CsvLog& operator=(const CsvLog&) = delete;
  ~CsvLog();

 private:
  friend class Kept;
  CsvLog(const detail::MeshState& mesh, const std::filesystem::path& file, const std::vector<std::string>& columns,
         const FileOptions& options);
  [[nodiscard]] detail::GrowingTable& table() const;

  std::unique_ptr<detail::GrowingTable> table_;
};

}  // namespace amr
