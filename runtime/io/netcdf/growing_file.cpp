// A series of times in one file, which the first rank writes. It is open only during a call.
#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <system_error>
#include <utility>

#include <amr/files/checkpoint.hpp>
#include <amr/files/netcdf.hpp>

#include "device/profile.hpp"
#include "fail.hpp"
#include "field/field_state.hpp"
#include "io/netcdf/file.hpp"

namespace amr {
namespace detail {
namespace {

using netcdf::check;
using Mode = netcdf::File::Mode;

/// One time of a variable.
struct Record {
  Record(const netcdf::Variable& of, std::size_t number) : variable(of) {
    check(nc_inq_type(of.group, of.type(), nullptr, &bytes));
    for (const netcdf::Dimension& dimension : of.dimensions()) {
      count.push_back(start.empty() ? 1 : dimension.length);
      start.push_back(start.empty() ? number : 0);
      bytes *= count.back();
    }
  }

  [[nodiscard]] std::vector<std::byte> get() const {
    std::vector<std::byte> values(bytes);
    check(nc_get_vara(variable.group, variable.id, start.data(), count.data(), values.data()));
    return values;
  }
  void put(std::span<const std::byte> values) const {
    if (values.size() != bytes) fail("its '", variable.name(), "' has another shape or type");
    check(nc_put_vara(variable.group, variable.id, start.data(), count.data(), values.data()));
  }

  netcdf::Variable variable;
  std::vector<std::size_t> start;
  std::vector<std::size_t> count;
  std::size_t bytes = 0;
};

netcdf::Variable required(const netcdf::File& file, const std::string& name) {
  const auto found = netcdf::find_variable(file.root(), name);
  if (!found) fail("it has no variable '", name, "'. Every time must have the same ones");
  return *found;
}

netcdf::Variable define(const netcdf::File& file, const std::string& name, nc_type type,
                        std::span<const int> dimensions) {
  netcdf::Variable made{file.root(), 0};
  if (const int status =
          nc_def_var(made.group, name.c_str(), type, static_cast<int>(dimensions.size()), dimensions.data(), &made.id);
      status != NC_NOERR)
    fail("it cannot have a variable '", name, "' (", nc_strerror(status), ")");
  return made;
}

}  // namespace

class GrowingNetcdf {
 public:
  GrowingNetcdf(std::shared_ptr<MeshState> mesh, Path path, NetcdfOptions options)
      : mesh_(std::move(mesh)),
        path_(std::move(path)),
        options_(std::move(options)),
        level_(options_.level.value_or(mesh_->domain().levels - 1)) {
    mesh_->check_level("NetcdfSeries", level_);
  }

  void write(double time, std::span<const NetcdfVariable> variables) {
    const Timed timed(mesh_->backend(), "(NetCDF)");
    Signature signature(time, path_.native());
    for (const NetcdfVariable& variable : variables) signature.add(checked(variable).number());
    if (variables.empty()) fail("NetcdfSeries: it was given no variable");
    if (!std::isfinite(time) || time <= last_.time)
      fail("NetcdfSeries: the time ", exact_text(time), " must be finite, and later than the last one");
    mesh_->comm().begin("a time in a NetCDF file", signature.value());
    std::vector<std::vector<std::byte>> arrays;
    for (const NetcdfVariable& variable : variables) arrays.push_back(array_of(variable));
    const auto record = static_cast<std::size_t>(last_.records);
    on_first_rank([&] {
      if (!is_ready_) rewrite(variables);
      netcdf::File file(path_, Mode::append);
      if (fields_in(file).size() != variables.size()) fail("every time must have the same variables");
      for (std::size_t number = 0; number < variables.size(); ++number)
        Record(required(file, Internals::handle_in(variables[number].field).name()), record).put(arrays[number]);
      Record(required(file, "time"), record).put(std::as_bytes(std::span(&time, 1)));
      file.close();
    });
    is_ready_ = true;
    last_.records += 1;
    last_.time = time;
  }

  StoredValue progress() {
    const auto get = [this] {
      mesh_->comm().begin("the sync of a NetCDF file", path_.native());
      on_first_rank([&] {
        if (last_.records == 0) return;
        OpenFile(path_, O_RDWR, path_).sync();
        last_.mark = mark_after(last_.records);
      });
      const auto bytes = std::as_bytes(std::span(&last_, 1));
      return std::vector<std::byte>(bytes.begin(), bytes.end());
    };
    const auto check = [this](std::span<const std::byte> bytes) {
      if (mesh_->comm().rank() == 0 && !options_.overwrite && std::filesystem::exists(path_) &&
          !continues(progress_in(bytes)))
        fail("'", path_.string(),
             "' is not the file that it continues. Choose another name, or pass {.overwrite = true}");
    };
    const auto set = [this](std::span<const std::byte> bytes) {
      last_ = progress_in(bytes);
      if (mesh_->comm().rank() != 0 || !continues(last_)) last_.records = 0;
      options_.overwrite = true;
      is_ready_ = false;
    };
    return {number_type_of<double>, 3, get, check, set};
  }

 private:
  struct Progress {
    double records = 0;
    double time = -HUGE_VAL;
    double mark = 0;  ///< by which a restart knows the file
  };

  static Progress progress_in(std::span<const std::byte> bytes) {
    Progress progress;
    std::memcpy(static_cast<void*>(&progress), bytes.data(), sizeof progress);
    return progress;
  }

  /// The variables that are no coordinates.
  static std::vector<netcdf::Variable> fields_in(const netcdf::File& file) {
    std::vector<netcdf::Variable> variables = netcdf::variables_in(file.root());
    std::erase_if(variables, [](const netcdf::Variable& variable) { return variable.dimensions().size() < 2; });
    return variables;
  }

  [[nodiscard]] double mark_after(double records) const {
    const netcdf::File file(path_, Mode::read);
    std::uint32_t sum = 0;
    for (const netcdf::Variable& variable : fields_in(file))
      sum = checksum(Record(variable, static_cast<std::size_t>(records) - 1).get(), sum);
    return sum;
  }

  [[nodiscard]] bool continues(const Progress& progress) const try {
    return progress.records > 0 && mark_after(progress.records) == progress.mark;
  } catch (const Error&) {
    return false;
  }

  void on_first_rank(const std::function<void()>& work) const {
    mesh_->comm().together([&] {
      try {
        if (mesh_->comm().rank() == 0) work();
      } catch (const Error& error) {
        discard_draft(path_);
        if (std::string_view(error.what()).find(path_.string()) != std::string_view::npos) throw;
        fail("cannot write '", path_.string(), "': ", error.what());
      }
    });
  }

  [[nodiscard]] const FieldState& checked(const NetcdfVariable& variable) const {
    const FieldState& field = Internals::handle_in(variable.field).state();
    if (field.mesh() != mesh_ && field.mesh().get() != mesh_->surface())
      fail("NetcdfSeries: ", field.label(), " is on another mesh");
    if (field.element().components > 1)
      fail("NetcdfSeries: ", field.label(), " has several components, but a variable has one");
    return field;
  }

  [[nodiscard]] std::vector<std::byte> array_of(const NetcdfVariable& variable) const {
    struct Target {
      std::vector<std::byte> bytes;
      std::size_t point_bytes;
    } target{{}, checked(variable).element().bytes()};
    Internals::handle_in(variable.field).to_array(level_, &target, [](void* given, std::size_t count) -> void* {
      auto& [bytes, point_bytes] = *static_cast<Target*>(given);
      bytes.resize(count * point_bytes);
      return bytes.data();
    });
    return mesh_->comm().rank() == 0 ? std::move(target.bytes) : std::vector<std::byte>();
  }

  /// Defines it, with its coordinates, unless the file has it.
  [[nodiscard]] int dimension(const netcdf::File& file, int axis, bool is_nodal) const {
    const std::string name = text("xyz"[axis], is_nodal ? "_face" : "");
    int id = 0;
    if (nc_inq_dimid(file.root(), name.c_str(), &id) == NC_NOERR) return id;
    const Domain& domain = mesh_->domain();
    std::vector<double> positions(ArrayStorage(domain, level_, is_nodal ? 7 : 0, 1).shape()[axis]);
    for (int point = 0; double& position : positions) position = domain.position(axis, level_, point++, is_nodal);
    check(nc_def_dim(file.root(), name.c_str(), positions.size(), &id));
    const netcdf::Variable coordinates = define(file, name, NC_DOUBLE, {&id, 1});
    const bool is_angle = options_.geographic && axis < 2;
    coordinates.set("units", is_angle ? std::array{"degrees_east", "degrees_north"}[axis] : "m");
    coordinates.set("standard_name", is_angle ? std::array{"longitude", "latitude"}[axis] : "");
    coordinates.set("axis", std::string(1, "XYZ"[axis]));
    coordinates.set("positive", axis == 2 ? "up" : "");
    check(nc_put_var_double(coordinates.group, coordinates.id, positions.data()));
    return id;
  }

  void define_field(const netcdf::File& file, int time, const NetcdfVariable& given) const {
    const FieldState& field = checked(given);
    std::vector dimensions{time};
    for (int axis = field.mesh()->domain().dimensions; axis-- > 0;)
      dimensions.push_back(dimension(file, axis, has(field.scheme().nodal, axis)));
    with_scalar_type(field.element(), [&]<class S>(S) {
      constexpr nc_type type =
          std::is_integral_v<S> ? (sizeof(S) == 4 ? NC_INT : NC_INT64) : (sizeof(S) == 4 ? NC_FLOAT : NC_DOUBLE);
      const netcdf::Variable variable = define(file, field.name(), type, dimensions);
      if (const S missing = std::numeric_limits<S>::quiet_NaN(); std::is_floating_point_v<S>)
        check(nc_def_var_fill(variable.group, variable.id, NC_FILL, &missing));
      variable.set("units", given.units);
      variable.set("standard_name", given.standard_name);
      variable.set("long_name", given.long_name);
    });
  }

  /// A file cannot shrink, so a restart copies the times that it keeps to a new one.
  void rewrite(std::span<const NetcdfVariable> variables) const {
    claim(path_, {options_.overwrite});
    netcdf::File file(draft_of(path_), Mode::create);
    const netcdf::Variable whole{file.root(), NC_GLOBAL};
    whole.set("Conventions", "CF-1.8");
    whole.set("title", options_.title);
    int time = 0;
    check(nc_def_dim(file.root(), "time", NC_UNLIMITED, &time));
    const netcdf::Variable times = define(file, "time", NC_DOUBLE, {&time, 1});
    times.set("units", options_.time_units);
    times.set("standard_name", "time");
    times.set("calendar", "proleptic_gregorian");
    times.set("axis", "T");
    for (const NetcdfVariable& variable : variables) define_field(file, time, variable);
    if (last_.records > 0) {
      const netcdf::File earlier(path_, Mode::read);
      std::vector<netcdf::Variable> kept = fields_in(earlier);
      kept.push_back(required(earlier, "time"));
      for (const netcdf::Variable& variable : kept)
        for (std::size_t record = 0; record < static_cast<std::size_t>(last_.records); ++record)
          Record(required(file, variable.name()), record).put(Record(variable, record).get());
    }
    file.close();
    OpenFile(draft_of(path_), O_RDWR, path_).sync();
    publish_draft(path_);
  }

  std::shared_ptr<MeshState> mesh_;
  Path path_;
  NetcdfOptions options_;
  int level_;
  Progress last_;          ///< of which only the time is right on every rank
  bool is_ready_ = false;  ///< whether the file has just those records
};

}  // namespace detail

NetcdfSeries::NetcdfSeries(std::shared_ptr<detail::MeshState> mesh, const std::filesystem::path& file,
                           const NetcdfOptions& options)
    : file_(std::make_shared<detail::GrowingNetcdf>(std::move(mesh), file, options)) {}

detail::GrowingNetcdf& NetcdfSeries::file() const {
  if (!file_) detail::fail("a NetCDF series was used after it was moved from");
  return *file_;
}

void NetcdfSeries::write(double time, const std::vector<NetcdfVariable>& variables) { file().write(time, variables); }

Kept::Kept(std::string name, NetcdfSeries& series) : name_(std::move(name)), value_(series.file().progress()) {}

}  // namespace amr
