#pragma once

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <amr/detail/stored_value.hpp>
#include <amr/field.hpp>
#include <amr/files/options.hpp>
#include <amr/particles.hpp>

namespace amr {

class CsvLog;
class NetcdfSeries;
class Snapshots;

namespace detail {

struct CheckpointParts;

template <class T>
concept Numbers = Number<T> || (std::ranges::contiguous_range<T> && !std::is_array_v<T> && !std::ranges::view<T> &&
                                Number<std::ranges::range_value_t<T>>);

template <class T>
auto numbers_in(T& value) {
  if constexpr (Number<T>)
    return std::span<T>(&value, 1);
  else
    return std::span<std::remove_reference_t<decltype(*value.data())>>(value.data(), value.size());
}

template <class T>
StoredValue stored_value(T& value) {
  using Scalar = decltype(numbers_in(value))::value_type;
  StoredValue stored{number_type_of<Scalar>};
  constexpr bool can_grow = requires { value.resize(0); };
  if constexpr (!can_grow) stored.count = numbers_in(value).size();
  stored.get = [&value] {
    const auto bytes = std::as_bytes(numbers_in(value));
    return std::vector<std::byte>(bytes.begin(), bytes.end());
  };
  if constexpr (!std::is_const_v<T>)
    stored.set = [&value](std::span<const std::byte> bytes) {
      if constexpr (can_grow) value.resize(bytes.size() / sizeof(Scalar));
      std::ranges::copy(bytes, std::as_writable_bytes(numbers_in(value)).begin());
    };
  return stored;
}

}  // namespace detail

/// One thing that a checkpoint holds. It refers to a variable, so one list serves every save and load.
class Kept {
 public:
  /// Under the field's name.
  template <class T, int D>
  Kept(const Field<T, D>& field) : Kept(&detail::Internals::handle_of(field)) {}
  /// Under the particles' name.
  template <class P>
  Kept(const Particles<P>& particles) : Kept(ParticlesRef(particles)) {}
  Kept(ParticlesRef particles) : name_(particles.name()), particles_(&detail::Internals::handle_in(particles)) {}
  /// A number, a std::string, or a std::array or std::vector of numbers.
  template <detail::Numbers T>
  Kept(std::string name, T& value) : name_(std::move(name)), value_(detail::stored_value(value)) {}
  /// A copy, which can only be saved.
  template <detail::Numbers T>
  Kept(std::string name, T&& value) : Kept(std::move(name), std::as_const(value)) {
    value_.get = [bytes = value_.get()] { return bytes; };
  }
  /// The progress of a series or a log, so that a restart continues it with nothing repeated or missing.
  Kept(std::string name, Snapshots& snapshots);
  Kept(std::string name, CsvLog& log);
  Kept(std::string name, NetcdfSeries& series);

 private:
  friend struct detail::CheckpointParts;
  friend struct detail::Internals;
  explicit Kept(const detail::FieldHandle* field) : name_(field->name()), field_(field) {}
  Kept(std::string name, detail::StoredValue value) : name_(std::move(name)), value_(std::move(value)) {}

  std::string name_;
  const detail::FieldHandle* field_ = nullptr;
  const detail::ParticleHandle* particles_ = nullptr;
  detail::StoredValue value_;
};

namespace detail {

void save(const std::filesystem::path& file, MeshState& mesh, std::span<const Kept> kept, const FileOptions& options);
/// `mesh` may be null if no field is kept.
void load(const std::filesystem::path& file, MeshState* mesh, std::span<const Kept> kept);

}  // namespace detail

/// Writes the mesh, its pending refinement tags and what is listed. The file is replaced atomically.
template <int D>
void save_checkpoint(const std::filesystem::path& file, const Mesh<D>& mesh, const std::vector<Kept>& kept,
                     const FileOptions& options = {}) {
  detail::save(file, *detail::Internals::of(mesh), kept, options);
}

/// Restores the mesh and what is listed. Its other fields are prolonged or restricted as in a regrid. If it throws,
/// nothing has changed.
template <int D>
void load_checkpoint(const std::filesystem::path& file, Mesh<D>& mesh, const std::vector<Kept>& kept) {
  detail::load(file, detail::Internals::of(mesh).get(), kept);
}

/// Reads values alone, such as the settings from which the mesh is to be made. It is not collective.
inline void load_checkpoint(const std::filesystem::path& file, const std::vector<Kept>& kept) {
  detail::load(file, nullptr, kept);
}

}  // namespace amr
