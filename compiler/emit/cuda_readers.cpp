#include "emit/cuda_readers.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <amr/detail/cuda/work.hpp>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

namespace cuda = amr::detail::cuda;

/// With more columns than a 7-point star has, shared memory saves more loads than its barrier costs.
constexpr std::size_t most_columns = 5;
/// Of a thread's 255, so that the user's arithmetic has room and two thread blocks fit on a multiprocessor.
constexpr int register_budget = 96;
/// Every GPU grants a thread block this much.
constexpr std::size_t shared_budget = 48 << 10;
constexpr int most_margin_slots = 4;

/// Components of one field that share a footprint.
struct Group {
  const Parameter* field;
  std::size_t field_number;
  std::size_t number;  ///< within the field
  std::size_t halo;    ///< within the kernel
  amr::detail::Read read;
  std::vector<cuda::Column> columns{};
  bool staged = false;
  int staged_edges = 0;

  [[nodiscard]] int registers() const {
    int total = 0;
    for (const cuda::Column& column : columns)
      total += (column.upper != 0 ? 6 : 3) +
               ((column.upper - column.lower + 1) * read.count * static_cast<int>(field->size) / 4);
    return total;
  }

  /// The slabs that are read beside the thread's own column.
  [[nodiscard]] std::pair<int, int> ring() const {
    std::pair range(amr::detail::max_reach, -amr::detail::max_reach);
    for (const cuda::Column& column : columns)
      if (column.x != 0 || column.y != 0)
        range = {std::min(range.first, column.lower), std::max(range.second, column.upper)};
    return range;
  }
};

std::vector<cuda::Column> columns_of(const Group& group, int dimensions) {
  std::map<std::pair<int, int>, cuda::Column> columns;
  for (int component = group.read.first; component < group.read.first + group.read.count; ++component)
    for (const auto& offset : group.field->components[component].direct_offsets) {
      const int y = dimensions == 3 ? offset[1] : 0;
      const int along = offset[dimensions - 1];
      cuda::Column& column =
          columns.try_emplace({y, offset[0]}, cuda::Column{offset[0], y, along, along}).first->second;
      column.lower = std::min(column.lower, along);
      column.upper = std::max(column.upper, along);
    }
  std::vector<cuda::Column> listed;
  listed.reserve(columns.size());
  for (const auto& [place, column] : columns) listed.push_back(column);
  return listed;
}

std::vector<Group> groups_of(const Function& function) {
  std::vector<Group> groups;
  std::size_t field_number = 0;
  std::size_t halos = 0;
  for (const Parameter& field : function.parameters) {
    if (!field.is_field()) continue;
    const bool has_halos = !reads_of(field).empty();
    const auto reads = field.is_written() ? std::vector<amr::detail::Read>{} : component_groups(field);
    for (std::size_t number = 0; number < reads.size(); ++number) {
      Group group{&field, field_number, number, has_halos ? halos++ : 0, reads[number]};
      group.columns = columns_of(group, function.dimensions);
      group.staged = group.columns.size() > most_columns;
      groups.push_back(std::move(group));
    }
    ++field_number;
  }
  return groups;
}

/// A single column is read by no other thread, so it stays.
void stage_what_crowds_the_registers(std::vector<Group>& groups) {
  const auto saving = [](const Group& group) {
    return group.staged || group.columns.size() < 2 ? 0 : group.registers();
  };
  for (;;) {
    int total = 0;
    for (const Group& group : groups) total += group.staged ? 0 : group.registers();
    const auto greediest = std::ranges::max_element(groups, {}, saving);
    if (total <= register_budget || saving(*greediest) == 0) return;
    greediest->staged = true;
  }
}

/// Stages come first, and then the groups that are read most often.
void share_out_memory(std::vector<Group>& groups, const Function& function, int edge, std::vector<int>& stage_edges) {
  const int dimensions = function.dimensions;
  std::multimap<std::size_t, Group*, std::greater<>> wanting;
  for (Group& group : groups)
    if (group.staged) wanting.emplace(group.field->components[group.read.first].offsets.size(), &group);
  std::size_t left = shared_budget - cuda::survey_bytes(dimensions, edge, halo_count(function));
  const auto claim = [&](const cuda::Margins& margins, int slabs, std::size_t bytes_per_point) {
    const std::size_t bytes =
        bytes_per_point * cuda::tile_shape(dimensions, edge).tiles * (slabs + 1) * margins.rows * margins.row;
    const std::size_t aligned = (bytes + 15) / 16 * 16;
    if (aligned > left) return 0;
    left -= aligned;
    return edge;
  };
  for (std::size_t number = 0; number < stage_edges.size(); ++number) {
    const Stage& stage = function.stages[number];
    const int last = dimensions - 1;
    if (const cuda::Margins margins = cuda::margins_of(stage.calls, dimensions, edge); margins.slots > 0)
      stage_edges[number] |=
          claim(margins, stage.calls.upper[last] - stage.calls.lower[last] + 1, stage.numbers * stage.number_bytes);
  }
  for (const auto& [reads, group] : wanting)
    if (const cuda::Margins margins = cuda::margins_of(group->read.footprint, dimensions, edge);
        margins.slots <= most_margin_slots)
      group->staged_edges |=
          claim(margins, group->ring().second - group->ring().first + 1, group->field->size * group->read.count);
}

std::string reader_arguments(const Group& group) {
  return fmt::format("detail::ScalarOf<{}>, Shape, {}, {}_reads[{}]", group.field->element_type, group.halo,
                     group.field->name, group.number);
}

std::string spell(const Group& group) {
  const std::string common = reader_arguments(group);
  if (group.staged) {
    std::vector<int> edges{0};
    for (const int edge : cuda::variant_edges)
      if ((group.staged_edges & edge) != 0) edges.push_back(edge);
    return fmt::format("cuda::Staged<{}, {}, {}, {}>",
                       fmt::join(edges.begin() + (edges.size() > 1 ? 1 : 0), edges.end(), " + "), common,
                       group.ring().first, group.ring().second);
  }
  std::string text = "cuda::Registers<" + common;
  for (const auto& [x, y, lower, upper] : group.columns)
    text += fmt::format(", cuda::Column{{{}, {}, {}, {}}}", x, y, lower, upper);
  return text + ">";
}

}  // namespace

int halo_count(const Function& function) {
  std::size_t count = 0;
  for (const Parameter& parameter : function.parameters) count += reads_of(parameter).size();
  return static_cast<int>(count);
}

CudaReaders choose_cuda_readers(const Function& function) {
  std::vector<Group> groups = groups_of(function);
  stage_what_crowds_the_registers(groups);
  CudaReaders readers;
  readers.stage_edges.resize(function.stages.size());
  for (const int edge : cuda::variant_edges) share_out_memory(groups, function, edge, readers.stage_edges);
  readers.own.resize(std::ranges::count_if(function.parameters, &Parameter::is_field));
  readers.roaming = readers.own;
  for (const Group& group : groups) {
    readers.own[group.field_number].push_back(spell(group));
    readers.roaming[group.field_number].push_back(fmt::format("cuda::Lookup<{}, true>", reader_arguments(group)));
  }
  return readers;
}

}  // namespace amrcc
