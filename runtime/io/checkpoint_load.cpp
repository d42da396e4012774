#include <algorithm>
#include <concepts>
#include <cstring>
#include <map>
#include <utility>

#include "device/profile.hpp"
#include "fail.hpp"
#include "io/saved_mesh.hpp"
#include "io/saved_particles.hpp"
#include "probes/stations.hpp"

namespace amr::detail {
namespace {

/// Calls `use` with a number of that type, unless it is a byte, which may be text or a bool.
template <class Use>
void with_number_type(const NumberType type, Use use) {
  [&]<class... T>(T... numbers) { ((type == number_type_of<T> ? use(numbers) : void()), ...); }(
      std::int16_t{}, std::uint16_t{}, std::int32_t{}, std::uint32_t{}, std::int64_t{}, std::uint64_t{}, 0.0F, 0.0);
}

/// Gives the numbers another type, if that holds them exactly. Python's have no width of their own.
void convert_if_exact(Dataset& saved, NumberType type) {
  with_number_type(saved.type, [&]<class From>(From number) {
    with_number_type(type, [&]<class To>(To) {
      std::vector<To> converted;
      for (std::size_t at = 0; at < saved.contents.size(); at += sizeof number) {
        std::memcpy(&number, &saved.contents[at], sizeof number);
        if constexpr (std::integral<From> && std::integral<To>) {
          if (!std::in_range<To>(number)) return;
        } else if (std::integral<From> || std::integral<To> || sizeof(To) < sizeof number) {
          return;
        }
        converted.push_back(static_cast<To>(number));
      }
      const auto bytes = std::as_bytes(std::span(converted));
      saved.contents.assign(bytes.begin(), bytes.end());
      saved.type = type;
    });
  });
}

std::vector<std::byte> read_value(const Archive& archive, const CheckpointParts::ValuePart& part) {
  archive.require(part.path, "value", part.name);
  const StoredValue& value = *part.value;
  Dataset saved = archive.dataset(part.path);
  const std::int64_t count = value.count ? static_cast<std::int64_t>(*value.count) : saved.shape[0];
  if (saved.type != value.type && saved.shape[0] == count && !value.check) convert_if_exact(saved, value.type);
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
  const BlockSet all(domain.root_count(), 1);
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

/// The saved blocks of a sheet in which this rank's lie, as closed boxes.
struct SavedBlocks {
  SavedBlocks(const Archive& archive, const Sheet& sheet, Element element) {
    for (const Block& block : sheet.storage->selection().blocks.host()) first_points[key_of(sheet, block)] = 0;
    const auto points_of = [&](const Leaf& block) { return volume(sheet.domain.closed_box(block, sheet.nodal).size); };
    std::vector<hdf5::Reader::Rows> point_runs;
    std::vector<hdf5::Reader::Rows> block_runs;
    std::vector<Leaf> own;
    std::int64_t own_points = 0;
    std::int64_t points = 0;
    for (std::int64_t row = 0; row < std::ssize(sheet.order); points += points_of(sheet.order[row++])) {
      const auto needed = first_points.find(sheet.order[row]);
      if (needed == first_points.end()) continue;
      if (block_runs.empty() || block_runs.back().first + block_runs.back().count != row) {
        block_runs.push_back({row, 0});
        point_runs.push_back({points, 0});
      }
      own.push_back(sheet.order[row]);
      needed->second = own_points;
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
      if (block_checksum(sheet, own[at], block) != checksums[at])
        refuse_as_altered(text("the checksum of a block in root ",
                               sheet.domain.root_number(sheet.domain.node_of(own[at])), " of ", sheet.path,
                               " is wrong"));
      left = left.subspan(block.size());
    }
  }

  /// The saved block that holds one of the mesh.
  static Leaf key_of(const Sheet& sheet, const Block& block) {
    return {ancestor(sheet.storage->domain().node_of(block), sheet.domain.depth(block.level)).position, block.level};
  }

  std::map<Leaf, std::int64_t> first_points;
  std::vector<std::byte> values;
};

void read_sheet(const Archive& archive, const Sheet& sheet, const FieldState& field, const Values& target) {
  const SavedBlocks saved(archive, sheet, field.element());
  Backend& backend = field.mesh()->backend();
  const Plan plan = plan_items(backend, sheet.storage->region_count(), {}, [&](JobWriter& writer, std::int64_t number) {
    const auto [block, sides, box, to] = sheet.storage->region(number, Space::target);
    const Leaf holder = SavedBlocks::key_of(sheet, *block);
    const Box closed = sheet.domain.closed_box(holder, sheet.nodal);
    const View from = interleaved(Space::source, saved.first_points.at(holder), closed.size, field.element().components)
                          .moved(difference(box.lower, closed.lower));
    // In slabs, so that threads share a large block.
    const int axis = sheet.domain.dimensions - 1;
    for (int first = 0; first < box.size[axis]; first += 16) {
      writer.add({.size = box.with(axis, 0, std::min(16, box.size[axis] - first)).size,
                  .from = from.moved(axis, first),
                  .to = to.moved(axis, first)});
      writer.end_task();
    }
  });
  const Buffer mirror = backend.mirror(saved.values);
  JobBatch batch = field.batch(plan, {mirror.get(), 1}, target.array()).batch;
  batch.list = plan.list();
  backend.run({&batch, 1});
}

MeshState::Replacement read_field(const Archive& archive, const CheckpointParts::FieldPart& part, PlannedLayout& next,
                                  const SavedMesh& saved) {
  const FieldState& field = *part.state;
  Backend& backend = field.mesh()->backend();
  MeshState::Replacement read{.values = {}, .boundaries = read_boundaries(archive, part)};
  Scheme scheme = field.scheme();
  scheme.varying_boundaries = varying_boundaries(read.boundaries);
  const Plans& plans = next.plans(scheme);
  read.values = Values(backend, field.element(), plans.storage().size());
  if (plans.boundaries() != nullptr) read.boundary_values = Values(backend, field.element(), plans.boundaries()->size);
  for (const Sheet& sheet : sheets_of(part.path, plans, scheme, saved.listed(), saved.order()))
    read_sheet(archive, sheet, field, sheet.boundary < 0 ? *read.values : read.boundary_values);
  return read;
}

}  // namespace

void load(const Path& file, MeshState* mesh, std::span<const Kept> kept) {
  if (mesh != nullptr) mesh = &mesh->whole();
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
  std::optional<SavedMesh> saved;
  std::vector<std::vector<std::byte>> values;
  std::vector<SavedParticles> particles;
  UntakenRows rows;
  comm.together([&] {
    reading([&] {
      archive.emplace(file);
      if (mesh != nullptr) saved.emplace(*archive, mesh->domain());
      for (const auto& part : parts.fields) read_boundaries(*archive, part);
      for (const auto& part : parts.values) values.push_back(read_value(*archive, part));
      for (const auto& part : parts.particles) particles.emplace_back(*archive, part);
      if (mesh == nullptr || !archive->reader().has("/stations")) return;
      for (const std::string& name : archive->reader().members("/stations"))
        rows[name] = archive->dataset("/stations/" + name).contents;
    });
  });
  for (const SavedParticles& each : particles) {
    const std::string damaged = each.find_damage();
    comm.together([&] {
      reading([&] {
        if (!damaged.empty()) refuse_as_altered("the checksum of " + damaged + " is wrong");
        each.check_positions();
      });
    });
  }
  if (mesh != nullptr) {
    const Timed timed(mesh->backend(), "(load_checkpoint)");
    const auto mark_of = [&](const Block& block) { return saved->mark_of(block); };
    mesh->restore(saved->take_forest(), mark_of, [&](const MeshState& own, PlannedLayout& next) {
      MeshState::Replacements read;
      reading([&] {
        for (const auto& part : parts.fields)
          if (part.state->mesh().get() == &own) read.emplace(part.state, read_field(*archive, part, next, *saved));
      });
      return read;
    });
    for (const SavedParticles& each : particles) each.restore();
    if (!particles.empty()) mesh->rebalance("load_checkpoint");
    restore_untaken_rows(*mesh, std::move(rows));
    adopt(file);
  }
  for (std::size_t number = 0; number < values.size(); ++number) parts.values[number].value->set(values[number]);
}

}  // namespace amr::detail
