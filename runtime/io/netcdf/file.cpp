#include "io/netcdf/file.hpp"

#include <array>
#include <cstring>
#include <system_error>
#include <utility>

#include "fail.hpp"

namespace amr::detail::netcdf {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

std::size_t bytes_of(int file, nc_type type) {
  std::size_t bytes = 0;
  check(nc_inq_type(file, type, nullptr, &bytes));
  return bytes;
}

/// The header and the values of a file in a classic format. The library reads zeros where such a file is too short.
std::uintmax_t least_classic_size(int file, int format) {
  const std::size_t count_bytes = format == NC_FORMAT_CDF5 ? 8 : 4;
  const auto counted = [&](std::size_t bytes) { return count_bytes + ((bytes + 3) / 4 * 4); };
  Name name{};
  const auto attributes = [&](int variable) {
    std::size_t bytes = 4 + count_bytes;
    for (int number = 0; nc_inq_attname(file, variable, number, name.data()) == NC_NOERR; ++number) {
      nc_type type = NC_NAT;
      std::size_t length = 0;
      check(nc_inq_att(file, variable, name.data(), &type, &length));
      bytes += counted(std::strlen(name.data())) + 4 + counted(length * bytes_of(file, type));
    }
    return bytes;
  };
  std::uintmax_t size = (3 * (4 + count_bytes)) + attributes(NC_GLOBAL);
  for (int dimension = 0; nc_inq_dimname(file, dimension, name.data()) == NC_NOERR; ++dimension)
    size += counted(std::strlen(name.data())) + count_bytes;
  for (const Variable& variable : variables_in(file)) {
    const std::vector<Dimension> dimensions = variable.dimensions();
    std::uintmax_t values = bytes_of(file, variable.type());
    for (const Dimension& dimension : dimensions) values *= dimension.length;
    size += counted(variable.name().size()) + ((2 + dimensions.size()) * count_bytes) + attributes(variable.id) +
            (format == NC_FORMAT_CLASSIC ? 8 : 12) + values;
  }
  return size;
}

}  // namespace

void check(int status) {
  if (status != NC_NOERR) fail(nc_strerror(status));
}

std::string Variable::name() const {
  Name name{};
  check(nc_inq_varname(group, id, name.data()));
  return name.data();
}

nc_type Variable::type() const {
  nc_type type = NC_NAT;
  check(nc_inq_vartype(group, id, &type));
  return type;
}

std::vector<Dimension> Variable::dimensions() const {
  int count = 0;
  check(nc_inq_varndims(group, id, &count));
  std::vector<int> ids(count);
  check(nc_inq_vardimid(group, id, ids.data()));
  std::vector<Dimension> dimensions;
  for (const int dimension : ids) {
    Name name{};
    std::size_t length = 0;
    check(nc_inq_dim(group, dimension, name.data(), &length));
    dimensions.push_back({dimension, name.data(), length});
  }
  return dimensions;
}

std::string Variable::text(const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(group, id, attribute, &type, &length) != NC_NOERR) return {};
  std::string value;
  if (char* held = nullptr; type == NC_STRING && length == 1) {
    check(nc_get_att_string(group, id, attribute, &held));
    value = held != nullptr ? held : "";
    nc_free_string(1, &held);
  } else if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(group, id, attribute, value.data()));
  }
  return value.substr(0, value.find('\0'));
}

std::vector<double> Variable::numbers(const char* attribute) const {
  std::size_t length = 0;
  if (nc_inq_attlen(group, id, attribute, &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  if (nc_get_att_double(group, id, attribute, values.data()) != NC_NOERR)
    fail("the attribute '", attribute, "' of '", name(), "' is not a number");
  return values;
}

void Variable::set(const char* attribute, const std::string& value) const {
  if (!value.empty()) check(nc_put_att_text(group, id, attribute, value.size(), value.data()));
}

std::vector<Variable> variables_in(int group) {
  int count = 0;
  check(nc_inq_nvars(group, &count));
  std::vector<Variable> variables(count, {group, 0});
  for (int id = 0; id < count; ++id) variables[id].id = id;
  return variables;
}

std::optional<Variable> find_variable(int group, const std::string& name) {
  Variable found{group, 0};
  return nc_inq_varid(group, name.c_str(), &found.id) == NC_NOERR ? std::optional(found) : std::nullopt;
}

File::File(const Path& path, Mode mode) {
  // The library would take some other names for addresses on a network.
  const Path local = std::filesystem::absolute(path).lexically_normal();
  if (mode == Mode::create) {
    check(nc_create(local.c_str(), NC_NETCDF4, &id_));
    return;
  }
  if (std::error_code error; std::filesystem::file_size(path, error) == 0 || error)
    fail(error ? error.message() : "it is empty");
  check(nc_open(local.c_str(), mode == Mode::read ? NC_NOWRITE : NC_WRITE, &id_));
  int format = 0;
  nc_inq_format(id_, &format);
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
  if (const std::uintmax_t least = least_classic_size(id_, format); std::filesystem::file_size(path) < least) {
    close();
    fail("it is cut short, since its header promises at least ", least, " bytes");
  }
}

File::~File() {
  if (id_ >= 0) nc_close(id_);
}

void File::close() { check(nc_close(std::exchange(id_, -1))); }

}  // namespace amr::detail::netcdf
