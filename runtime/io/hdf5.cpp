#include "io/hdf5.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "fail.hpp"

namespace amr::detail::hdf5 {
namespace {

/// HDF5 may not be thread-safe, and would print its errors.
class Visit {
 public:
  Visit() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  Visit(Visit&&) = delete;
  Visit& operator=(Visit&&) = delete;
  ~Visit() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

 private:
  static inline std::recursive_mutex guard;
  std::lock_guard<std::recursive_mutex> lock_{guard};
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::string cause;
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* found) {
    if (depth == 0) *static_cast<std::string*>(found) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  // After a wrong checksum, HDF5 cannot free all that it holds, and would say so at length as the program ends.
  [[maybe_unused]] static const int silenced = std::atexit([] { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
  throw Failure(cause);
}

class Id {
 public:
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  Id(Id&&) = delete;
  Id& operator=(Id&&) = delete;
  ~Id() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t native(NumberType type) {
  if (type.kind == NumberType::Kind::real) return type.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  const bool is_signed = type.kind == NumberType::Kind::signed_integer;
  if (type.bytes == 1) return is_signed ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
  if (type.bytes == 2) return is_signed ? H5T_NATIVE_INT16 : H5T_NATIVE_UINT16;
  if (type.bytes == 4) return is_signed ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  return is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
}

hid_t make_space(const Shape& shape) {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

/// Without times, so that equal runs give equal files.
hid_t timeless(hid_t kind) {
  const hid_t properties = H5Pcreate(kind);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

/// Many clusters' file systems have no locks, and a file is complete before it has its name.
hid_t without_locks() {
  const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(properties, false, true);
  return properties;
}

void make_groups(hid_t file, const std::string& path, hid_t naming) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string group = path.substr(0, end);
    if (group.size() > 1 && checked(H5Lexists(file, group.c_str(), H5P_DEFAULT)) == 0)
      const Id made(H5Gcreate2(file, group.c_str(), naming, Id(timeless(H5P_GROUP_CREATE)), H5P_DEFAULT));
  }
}

void write_attribute(hid_t file, const Outline::Attribute& attribute) {
  const Id type(H5Tcopy(attribute.is_text ? H5T_C_S1 : native(attribute.type)));
  if (attribute.is_text) {
    checked(H5Tset_size(type, attribute.value.size()));
    checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  }
  const Id space(attribute.is_text ? H5Screate(H5S_SCALAR)
                                   : make_space({std::ssize(attribute.value) / attribute.type.bytes}));
  const Id owner(H5Oopen(file, attribute.owner.c_str(), H5P_DEFAULT));
  const Id made(H5Acreate2(owner, attribute.name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(made, type, attribute.value.data()));
}

}  // namespace

std::vector<std::int64_t> create(const Path& path, const Outline& outline) {
  const Visit visit;
  const Id access(without_locks());
  if (outline.is_guarded) checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  const Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, Id(timeless(H5P_FILE_CREATE)), access));
  const Id naming(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_char_encoding(naming, H5T_CSET_UTF8));
  const Id unfilled(timeless(H5P_DATASET_CREATE));
  checked(H5Pset_alloc_time(unfilled, H5D_ALLOC_TIME_EARLY));
  checked(H5Pset_fill_time(unfilled, H5D_FILL_TIME_NEVER));

  for (const std::string& group : outline.groups) make_groups(file, group, naming);
  std::vector<std::int64_t> offsets;
  for (const Outline::Dataset& dataset : outline.datasets) {
    make_groups(file, dataset.path.substr(0, dataset.path.rfind('/')), naming);
    const Id made(H5Dcreate2(file, dataset.path.c_str(), native(dataset.type), Id(make_space(dataset.shape)), naming,
                             unfilled, H5P_DEFAULT));
    offsets.push_back(std::max<std::int64_t>(0, static_cast<std::int64_t>(H5Dget_offset(made))));
  }
  for (const Outline::Attribute& attribute : outline.attributes) write_attribute(file, attribute);
  checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  return offsets;
}

Reader::Reader(const Path& path) {
  const Visit visit;
  file_ = std::shared_ptr<const hid_t>(new hid_t(checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, Id(without_locks())))),
                                       [](const hid_t* file) {
                                         const Visit closing;
                                         H5Fclose(*file);
                                         delete file;
                                       });
}

bool Reader::has(const std::string& path) const {
  const Visit visit;
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (checked(H5Lexists(*file_, path.substr(0, end).c_str(), H5P_DEFAULT)) == 0) return false;
  }
  return true;
}

std::vector<std::string> Reader::members(const std::string& group) const {
  const Visit visit;
  std::vector<std::string> names;
  const auto append = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(*file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names, H5P_DEFAULT));
  return names;
}

std::optional<std::int64_t> Reader::number(const std::string& owner, const std::string& name) const {
  const Visit visit;
  if (checked(H5Aexists_by_name(*file_, owner.c_str(), name.c_str(), H5P_DEFAULT)) == 0) return std::nullopt;
  const Id attribute(H5Aopen_by_name(*file_, owner.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1) return std::nullopt;
  std::int64_t value = 0;
  checked(H5Aread(attribute, H5T_NATIVE_INT64, &value));
  return value;
}

Reader::Description Reader::describe(const std::string& path) const {
  const Visit visit;
  if (!has(path)) fail("it lacks ", path);
  const Id dataset(H5Dopen2(*file_, path.c_str(), H5P_DEFAULT));
  const Id type(H5Dget_type(dataset));
  const Id space(H5Dget_space(dataset));
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  using enum NumberType::Kind;
  const NumberType number{
      H5Tget_class(type) == H5T_FLOAT ? real : (H5Tget_sign(type) == H5T_SGN_2 ? signed_integer : unsigned_integer),
      static_cast<int>(H5Tget_size(type))};
  // No size is believed that the file could not hold.
  hsize_t file_size = 0;
  checked(H5Fget_filesize(*file_, &file_size));
  double bytes = number.bytes;
  for (const hsize_t size : sizes) bytes *= static_cast<double>(size);
  if (sizes.empty() || H5Tget_size(native(number)) != H5Tget_size(type) || bytes > static_cast<double>(file_size))
    fail(path, " has a type or a size that amrcc never writes");
  return {number, {sizes.begin(), sizes.end()}};
}

void Reader::read(const std::string& path, std::span<const Rows> runs, std::span<std::byte> into) const {
  const Visit visit;
  auto [type, shape] = describe(path);
  const Id dataset(H5Dopen2(*file_, path.c_str(), H5P_DEFAULT));
  const Id in_file(H5Dget_space(dataset));
  std::vector<hsize_t> start(shape.size());
  for (const Rows& rows : runs) {
    start[0] = rows.first;
    shape[0] = rows.count;
    const std::vector<hsize_t> count(shape.begin(), shape.end());
    const Id in_memory(make_space(shape));
    const std::size_t bytes = H5Sget_simple_extent_npoints(in_memory) * type.bytes;
    if (bytes == 0) continue;
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    checked(H5Dread(dataset, native(type), in_memory, in_file, H5P_DEFAULT, into.data()));
    into = into.subspan(bytes);
  }
}

}  // namespace amr::detail::hdf5
