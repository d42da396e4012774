// An open NetCDF file. Its errors tell only the cause, and leave it to the caller to name the file.
#pragma once

#include <netcdf.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/disk.hpp"

namespace amr::detail::netcdf {

/// Throws with the library's own words, unless `status` is success.
void check(int status);

struct Dimension {
  int id;
  std::string name;
  std::size_t length;
};

struct Variable {
  [[nodiscard]] std::string name() const;
  [[nodiscard]] nc_type type() const;
  /// The slowest first.
  [[nodiscard]] std::vector<Dimension> dimensions() const;
  /// These two give an attribute, and are empty if there is none of that kind.
  [[nodiscard]] std::string text(const char* attribute) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  /// Does nothing for an empty value.
  void set(const char* attribute, const std::string& value) const;

  int group;
  int id;
};

/// Those of a group, in the order in which they were defined.
std::vector<Variable> variables_in(int group);
std::optional<Variable> find_variable(int group, const std::string& name);

class File {
 public:
  enum class Mode : std::uint8_t { read, append, create };

  File(const Path& path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  File(File&&) = delete;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] int root() const { return id_; }
  /// Throws if what was written could not be stored.
  void close();

 private:
  int id_ = -1;
};

}  // namespace amr::detail::netcdf
