#include "particles/routes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "fail.hpp"
#include "mesh/curve.hpp"

namespace amr::detail {
namespace {

/// A particle that needs more has gone wrong.
constexpr int most_reflections = 64;

void turn(const ParticleRule::Vector& vector, int axis, std::byte* record) {
  static_assert(std::endian::native == std::endian::little);
  record[vector.offset + (static_cast<std::size_t>(axis + 1) * vector.scalar_bytes) - 1] ^= std::byte{0x80};
}

double wrapped(double lower, double upper, double position) {
  position -= (upper - lower) * std::floor((position - lower) / (upper - lower));
  return position >= lower && position < upper ? position : lower;
}

}  // namespace

RecordFormat::RecordFormat(const ParticleType& type)
    : type_(type),
      id_{"id", (type.bytes + 7) / 8 * 8, number_type_of<std::int64_t>, 1},
      position_(*std::ranges::find(type.members, std::string_view("position"), &ParticleMember::name)) {}

Fate apply_rules(const Domain& domain, const ParticleRules& rules, const RecordFormat& format, std::byte* record) {
  const Position position = format.position(record);
  if (!std::ranges::all_of(position, [](double each) { return std::isfinite(each); })) return Fate::astray;
  Fate fate = Fate::inside;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double lower = domain.lower[axis];
    const double upper = domain.upper[axis];
    double at = position[axis];
    if (at >= lower && at < upper) continue;
    if (domain.periodic[axis]) at = wrapped(lower, upper, at);
    for (int reflections = 0; at < lower || at > upper; ++reflections) {
      const ParticleRule& rule = rules[(2 * axis) + (at < lower ? 0 : 1)];
      if (rule.kind == ParticleRule::Kind::absorbing) return Fate::gone;
      if (rule.kind == ParticleRule::Kind::unset || reflections == most_reflections) {
        fate = Fate::astray;
        break;
      }
      at = (2 * (at < lower ? lower : upper)) - at;
      for (const ParticleRule::Vector& vector : rule.turned) turn(vector, axis, record);
    }
    format.set_coordinate(record, axis, at);
  }
  return fate;
}

std::string why_astray(const Domain& domain, const ParticleRules& rules, const Position& position) {
  for (int axis = 0; axis < domain.dimensions; ++axis)
    if (!std::isfinite(position[axis]))
      return text("is ", std::isnan(position[axis]) ? "NaN" : "infinite", " along axis ", axis);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const bool is_below = position[axis] < domain.lower[axis];
    if (!is_below && position[axis] <= domain.upper[axis]) continue;
    const bool is_unset = rules[(2 * axis) + (is_below ? 0 : 1)].kind == ParticleRule::Kind::unset;
    return text(std::setprecision(15), "is ", position[axis], " along axis ", axis,
                ", outside the mesh, which runs from ", domain.lower[axis], " to ", domain.upper[axis],
                is_unset ? "" : text(", even after ", most_reflections, " reflections"));
  }
  return "is not in the mesh";
}

Routes::Routes(const Layout& layout) : layout_(&layout), slots_(layout.blocks().size()) {
  const Domain& domain = layout.domain();
  for (int axis = 0; axis < 3; ++axis) {
    nodes_[axis] = domain.nodes(axis, domain.greatest_depth());
    widths_[axis] = (domain.upper[axis] - domain.lower[axis]) / nodes_[axis];
  }
  std::vector<CurveKey> keys;
  for (const Block& block : layout.blocks()) keys.push_back(key_of(domain, domain.node_of(block)));
  std::iota(slots_.begin(), slots_.end(), 0);
  std::ranges::sort(slots_, {}, [&](int slot) { return keys[slot]; });
}

// A particle may lie on an upper boundary.
double Routes::edge(int axis, std::int64_t node) const {
  const Domain& domain = layout_->domain();
  if (node < nodes_[axis]) return domain.lower[axis] + (static_cast<double>(node) * widths_[axis]);
  return domain.periodic[axis] ? domain.upper[axis] : std::nextafter(domain.upper[axis], HUGE_VAL);
}

ParticleBlock Routes::describe(int slot) const {
  const Block& block = layout_->blocks()[slot];
  const Domain& domain = layout_->domain();
  const LevelGrid& grid = layout_->grid(block.level);
  ParticleBlock described{slot,       block.level, 0,  grid.layers, domain.block_size(block.level),
                          grid.faces, {},          {}, grid.spacing};
  const int shift = domain.greatest_depth() - domain.depth(block.level);
  for (int axis = 0; axis < 3; ++axis) {
    described.lower[axis] = edge(axis, std::int64_t{block.position[axis]} << shift);
    described.upper[axis] = edge(axis, std::int64_t{block.position[axis] + 1} << shift);
  }
  return described;
}

Destination Routes::destination(const Position& position) const {
  const Domain& domain = layout_->domain();
  Node node{domain.greatest_depth()};
  for (int axis = 0; axis < domain.cut_axes(); ++axis) {
    int& at = node.position[axis];
    at = std::min(static_cast<int>((position[axis] - domain.lower[axis]) / widths_[axis]), nodes_[axis] - 1);
    while (at > 0 && position[axis] < edge(axis, at)) --at;
    while (at + 1 < nodes_[axis] && position[axis] >= edge(axis, at + 1)) ++at;
  }
  const Found found = layout_->forest().find(node);
  if (layout_->own_block(found.number) != nullptr) return {found.number, layout_->rank()};
  return {found.number, layout_->owner(ancestor(node, domain.depth(found.level)))};
}

void sort_by_cell(const ParticleBlock& block, const RecordFormat& format, std::span<std::byte> records,
                  std::span<std::byte> scratch) {
  const std::int64_t count = std::ssize(records) / format.bytes();
  Index bins = block.cells;
  while (volume(bins) > std::max<std::int64_t>(count, 1)) {
    int& halved = bins[0] > 1 ? bins[0] : (bins[1] >= bins[2] ? bins[1] : bins[2]);
    halved = (halved + 1) / 2;
  }
  Position per_length{};
  for (int axis = 0; axis < 3; ++axis) per_length[axis] = bins[axis] / (block.upper[axis] - block.lower[axis]);
  std::vector<int> keys(count);
  std::vector<int> starts(volume(bins) + 1);
  for (std::int64_t at = 0; at < count; ++at) {
    const Position position = format.position(&records[at * format.bytes()]);
    for (int axis = 2; axis >= 0; --axis) {
      const double bin = (position[axis] - block.lower[axis]) * per_length[axis];
      keys[at] = (keys[at] * bins[axis]) + (bin > 0 ? static_cast<int>(std::min(bin, bins[axis] - 1.0)) : 0);
    }
    ++starts[keys[at] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::int64_t at = 0; at < count; ++at)
    std::memcpy(&scratch[starts[keys[at]]++ * format.bytes()], &records[at * format.bytes()], format.bytes());
  std::ranges::copy(scratch, records.begin());
}

}  // namespace amr::detail
