#include <algorithm>
#include <cstring>
#include <system_error>
#include <utility>

#include "device/profile.hpp"
#include "fail.hpp"
#include "io/checkpoint_format.hpp"
#include "launch/chain.hpp"
#include "probes/stations.hpp"

namespace amr::detail {
namespace {

using Dataset = hdf5::Outline::Dataset;

std::string in_words(NumberType type, std::int64_t count) {
  const char* sign = type.kind == NumberType::Kind::unsigned_integer ? "unsigned " : "";
  const std::string one = type.kind == NumberType::Kind::real ? (type.bytes == 4 ? "float" : "double")
                                                              : text(sign, 8 * type.bytes, "-bit integer");
  return text(count, ' ', one, count == 1 ? "" : "s");
}

template <class T>
std::vector<T> numbers_of(const Dataset& dataset) {
  std::vector<T> numbers(dataset.contents.size() / sizeof(T));
  std::ranges::copy(std::span(dataset.contents).first(numbers.size() * sizeof(T)),
                    std::as_writable_bytes(std::span(numbers)).begin());
  return numbers;
}

std::string listed(const Dataset& dataset) {
  std::string list;
  const auto append = [&](const auto& numbers) {
    for (const auto number : numbers) list += (list.empty() ? "" : ", ") + exact_text(number);
  };
  if (dataset.type == number_type_of<double>) append(numbers_of<double>(dataset));
  if (dataset.type == number_type_of<int>) append(numbers_of<int>(dataset));
  if (dataset.type == number_type_of<bool>) append(numbers_of<std::uint8_t>(dataset));
  return dataset.shape[0] == 1 ? list : "{" + list + "}";
}

[[noreturn]] void refuse_as_altered(const std::string& what) { fail("it was altered or damaged: ", what); }

/// A checkpoint, whose every read is checked.
class Archive {
 public:
  explicit Archive(const Path& file) : reader_(open(file)) {
    const auto version = reader_.number("/", version_attribute);
    if (!version || *version < 1) fail("it is an HDF5 file, but not a checkpoint");
    if (*version > checkpoint_version)
      fail("its format is version ", *version, ", which is newer than this amrcc's ", checkpoint_version);
  }

  [[nodiscard]] const hdf5::Reader& reader() const { return reader_; }

  void require(const std::string& path, const char* kind, const std::string& name) const {
    if (reader_.has(path)) return;
    std::string names;
    for (const std::string& member : reader_.members(path.substr(0, path.rfind('/'))))
      names += text(names.empty() ? ". It has '" : ", '", member, "'");
    fail("it has no ", kind, " '", name, "'", names);
  }

  [[nodiscard]] Dataset dataset(const std::string& path) const {
    const auto [type, shape] = reader_.describe(path);
    if (shape.size() != 1) refuse_as_altered(path + " has the wrong shape");
    Dataset read{path, type, shape, std::vector<std::byte>(shape[0] * type.bytes)};
    const hdf5::Reader::Rows all{0, shape[0]};
    reader_.read(path, {&all, 1}, read.contents);
    if (reader_.number(path, "crc32") != dataset_checksum(path, read.contents))
      refuse_as_altered("the checksum of " + path + " is wrong");
    return read;
  }

  template <class T>
  [[nodiscard]] std::vector<T> numbers(const std::string& path, std::int64_t count) const {
    const Dataset read = dataset(path);
    if (read.type != number_type_of<T> || read.shape[0] != count)
      refuse_as_altered(path + " has the wrong type or size");
    return numbers_of<T>(read);
  }

 private:
  static Path open(const Path& file) {
    std::error_code error;
    if (std::filesystem::file_size(file, error) == 0) fail("it is empty");
    if (error) fail(error.message());
    if (read_start(file, 4) != "\x89HDF") fail("it cannot be read, or is not an HDF5 file");
    return file;
  }

  hdf5::Reader reader_;
};

struct SavedMesh {
  SavedMesh() = default;
  SavedMesh(const Archive& archive, const Domain& domain) {
    for (const Dataset& own : describe_domain(domain))
      if (const Dataset saved = archive.dataset(own.path); saved.contents != own.contents)
        fail("it is of another mesh: its '", own.path.substr(own.path.rfind('/') + 1), "' is ", listed(saved),
             ", but this mesh's is ", listed(own));
    const int count = domain.block_count();
    order = archive.numbers<int>("/mesh/order", count);
    levels = archive.numbers<std::int8_t>("/mesh/block_levels", count);
    for (const std::int8_t mark : archive.numbers<std::int8_t>("/mesh/marks", count))
      marks.push_back(static_cast<Mark>(mark));

    std::vector<bool> is_listed(count);
    for (const int block : order) {
      bool is_valid = block >= 0 && block < count && !is_listed[block] && marks[block] <= Mark::refine &&
                      levels[block] >= 0 && levels[block] < domain.levels;
      if (is_valid)
        domain.for_each_neighbour(domain.position(block),
                                  [&](int, int other) { is_valid &= levels[other] <= levels[block] + 1; });
      if (!is_valid) refuse_as_altered("its blocks do not form a mesh");
      is_listed[block] = true;
    }
  }

  std::vector<int> order;
  std::vector<std::int8_t> levels;
  std::vector<Mark> marks;
};

std::vector<std::byte> read_value(const Archive& archive, const CheckpointParts::ValuePart& part) {
  archive.require(part.path, "value", part.name);
  const StoredValue& value = *part.value;
  Dataset saved = archive.dataset(part.path);
  const std::int64_t count = value.count ? static_cast<std::int64_t>(*value.count) : saved.shape[0];
  if (saved.type != value.type || saved.shape[0] != count)
    fail("its value '", part.name, "' is ", in_words(saved.type, saved.shape[0]), ", but the variable is for ",
         in_words(value.type, count));
  if (value.check) value.check(saved.contents);
  return std::move(saved.contents);
}

/// Throws unless the saved field is of this one's kind.
std::vector<BoundaryCondition> read_boundaries(const Archive& archive, const CheckpointParts::FieldPart& part) {
  archive.require(part.path, "field", part.name);
  const FieldState& field = *part.state;
  const Domain& domain = field.mesh()->domain();
  const Element element = field.element();
  const auto [type, shape] = archive.reader().describe(part.path + "/values");
  if (type != hdf5::type_of(element) || shape.back() != element.components)
    fail("its field '", part.name, "' holds ", in_words(type, shape.back()), " a point, but this one holds ",
         in_words(hdf5::type_of(element), element.components));
  if (archive.numbers<std::uint8_t>(part.path + "/sampled", domain.dimensions) !=
      flags_of(field.scheme().nodal, domain.dimensions))
    fail("its field '", part.name, "' has another centring");
  const BlockSet all(domain.block_count(), 1);
  const std::string region = part.path + "/region";
  if ((archive.reader().has(region) ? archive.numbers<std::uint8_t>(region, std::ssize(all)) : all) !=
      (field.region() ? field.region()->blocks() : all))
    fail("its field '", part.name, "' has another region");

  std::vector<BoundaryCondition> boundaries = field.boundaries();
  const auto kinds = archive.numbers<std::int8_t>(part.path + "/wall_kinds", std::ssize(boundaries));
  const auto values = archive.numbers<double>(part.path + "/wall_values", std::ssize(boundaries));
  const auto wholes = archive.numbers<std::int64_t>(part.path + "/wall_integers", std::ssize(boundaries));
  for (std::size_t at = 0; at < boundaries.size(); ++at) {
    boundaries[at] = {(kinds[at] & dirichlet_bit) != 0, values[at], (kinds[at] & whole_bit) != 0, wholes[at],
                      (kinds[at] & varies_bit) != 0};
    if (boundaries[at].varies && !domain.has_boundaries(static_cast<int>(at % boundary_count / 2)))
      refuse_as_altered(part.path + " has a boundary condition on a boundary that the mesh lacks");
  }
  return boundaries;
}

/// This rank's blocks of a sheet, each with its upper nodes or faces.
struct SavedBlocks {
  SavedBlocks(const Archive& archive, const Sheet& sheet, Element element)
      : first_points(sheet.storage->layout().blocks().size()) {
    const Layout& layout = sheet.storage->layout();
    const auto points_of = [&](int block) {
      return volume(layout.domain().closed_box({}, layout.levels()[block], sheet.nodal).size);
    };
    std::vector<hdf5::Reader::Rows> point_runs;
    std::vector<hdf5::Reader::Rows> block_runs;
    std::vector<int> own;
    std::int64_t own_points = 0;
    std::int64_t points = 0;
    for (std::int64_t row = 0; row < std::ssize(sheet.order); points += points_of(sheet.order[row++])) {
      const Index position = layout.domain().position(sheet.order[row]);
      if (!layout.owns(position)) continue;
      if (block_runs.empty() || block_runs.back().first + block_runs.back().count != row) {
        block_runs.push_back({row, 0});
        point_runs.push_back({points, 0});
      }
      own.push_back(sheet.order[row]);
      first_points[layout.block(position).slot] = own_points;
      own_points += points_of(own.back());
      point_runs.back().count += points_of(own.back());
      ++block_runs.back().count;
    }

    const auto read = [&](const std::string& path, NumberType type, const hdf5::Shape& shape, const auto& runs,
                          auto& into) {
      const auto found = archive.reader().describe(path);
      if (found.type != type || found.shape != shape) refuse_as_altered(path + " has the wrong type or size");
      archive.reader().read(path, runs, std::as_writable_bytes(std::span(into)));
    };
    std::vector<std::uint32_t> checksums(own.size());
    values.resize(own_points * element.bytes());
    read(sheet.path + "/values", hdf5::type_of(element), {points, element.components}, point_runs, values);
    read(sheet.path + "/checksums", number_type_of<std::uint32_t>, {std::ssize(sheet.order)}, block_runs, checksums);
    std::span<const std::byte> left = values;
    for (std::size_t at = 0; at < own.size(); ++at) {
      const auto block = left.first(points_of(own[at]) * element.bytes());
      if (block_checksum(sheet.path, own[at], block) != checksums[at])
        refuse_as_altered(text("the checksum of block ", own[at], " of ", sheet.path, " is wrong"));
      left = left.subspan(block.size());
    }
  }

  std::vector<std::int64_t> first_points;  ///< by slot
  std::vector<std::byte> values;
};

void read_sheet(const Archive& archive, const Sheet& sheet, const FieldState& field, const Values& target) {
  const SavedBlocks saved(archive, sheet, field.element());
  JobWriter writer;
  sheet.storage->for_each_region(
      Space::target, [&](const Block& block, Axes, int level, const Box& box, const View& to) {
        const Box closed = sheet.storage->domain().closed_box(block.position, level, sheet.nodal);
        const View from =
            interleaved(Space::source, saved.first_points[block.slot], closed.size, field.element().components)
                .moved(difference(box.lower, closed.lower));
        // In slabs, so that threads share a large block.
        const int axis = sheet.storage->domain().dimensions - 1;
        for (int first = 0; first < box.size[axis]; first += 16) {
          writer.add({.size = box.with(axis, 0, std::min(16, box.size[axis] - first)).size,
                      .from = from.moved(axis, first),
                      .to = to.moved(axis, first)});
          writer.end_task();
        }
      });
  Backend& backend = field.mesh()->backend();
  const Plan plan = writer.finish(backend);
  const Buffer mirror = backend.mirror(saved.values);
  JobBatch batch = field.batch(plan, {mirror.get(), 1}, target.array()).batch;
  batch.list = plan.list();
  backend.run({&batch, 1});
}

MeshState::Replacement read_field(const Archive& archive, const CheckpointParts::FieldPart& part, PlannedLayout& next,
                                  const std::vector<int>& order) {
  const FieldState& field = *part.state;
  Backend& backend = field.mesh()->backend();
  MeshState::Replacement read{.values = {}, .boundaries = read_boundaries(archive, part)};
  Scheme scheme = field.scheme();
  scheme.varying_boundaries = varying_boundaries(read.boundaries);
  const Plans& plans = next.plans(scheme);
  read.values = Values(backend, field.element(), plans.storage().size());
  if (plans.boundaries() != nullptr) read.boundary_values = Values(backend, field.element(), plans.boundaries()->size);
  for (const Sheet& sheet : sheets_of(part.path, plans, scheme, order))
    read_sheet(archive, sheet, field, sheet.boundary < 0 ? *read.values : read.boundary_values);
  return read;
}

}  // namespace

void load(const Path& file, MeshState* mesh, std::span<const Kept> kept) {
  run_held_calls();
  const CheckpointParts parts("load_checkpoint", kept, mesh);
  for (const auto& part : parts.values)
    if (!part.value->set) fail("load_checkpoint: the value '", part.name, "' is a constant, so it cannot be loaded");
  const auto reading = [&](auto work) {
    try {
      work();
    } catch (const hdf5::Failure& failure) {
      fail("cannot load '", file.string(), "': it is truncated or damaged (", failure.what(), ")");
    } catch (const Error& error) {
      fail("cannot load '", file.string(), "': ", error.what());
    }
  };

  Comm alone;
  Comm& comm = mesh != nullptr ? mesh->comm() : alone;
  comm.begin("load_checkpoint", file.native(), parts.signature.value());
  std::optional<Archive> archive;
  SavedMesh saved;
  std::vector<std::vector<std::byte>> values;
  UntakenRows rows;
  comm.together([&] {
    reading([&] {
      archive.emplace(file);
      if (mesh != nullptr) saved = SavedMesh(*archive, mesh->domain());
      for (const auto& part : parts.fields) read_boundaries(*archive, part);
      for (const auto& part : parts.values) values.push_back(read_value(*archive, part));
      if (mesh == nullptr || !archive->reader().has("/stations")) return;
      for (const std::string& name : archive->reader().members("/stations"))
        rows[name] = archive->dataset("/stations/" + name).contents;
    });
  });
  if (mesh != nullptr) {
    const Timed timed(mesh->backend(), "(load_checkpoint)");
    mesh->restore(saved.levels, std::move(saved.marks), [&](PlannedLayout& next) {
      MeshState::Replacements read;
      reading([&] {
        for (const auto& part : parts.fields) read.emplace(part.state, read_field(*archive, part, next, saved.order));
      });
      return read;
    });
    restore_untaken_rows(*mesh, std::move(rows));
    adopt(file);
  }
  for (std::size_t number = 0; number < values.size(); ++number) parts.values[number].value->set(values[number]);
}

}  // namespace amr::detail
