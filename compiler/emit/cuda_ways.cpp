#include "emit/cuda_ways.hpp"

#include <algorithm>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

namespace cuda = amr::detail::cuda;

/// What a thread holds and does for one cell. Unrolling multiplies its registers, and nvcc's time.
struct Weight {
  std::size_t values = 0;  ///< read or written
  std::size_t written = 0;
  std::size_t widest_scalar = sizeof(float);
  std::size_t bytes = 0;
  std::size_t halos = 0;
  std::size_t updated = 0;  ///< fields that are both read and written
  std::int64_t flops = 0;
  bool has_constant_offsets = true;
  bool has_stages = false;

  [[nodiscard]] bool is_light() const { return values <= 10 && flops <= 30 && halos <= 1 && !has_stages; }
  [[nodiscard]] bool is_moderate() const { return values <= 32 && flops <= 120; }
};

Weight weigh(const Function& function) {
  Weight weight{.flops = function.flops_may_be_more ? INT64_MAX : function.flops,
                .has_stages = !function.stages.empty()};
  for (const Parameter& field : function.parameters) {
    weight.halos += reads_of(field).size();
    weight.updated += field.kind == Parameter::Kind::in_out ? 1 : 0;
    for (const ComponentUse& use : field.components) {
      const std::size_t values = std::max<std::size_t>(use.offsets.size(), use.written ? 1 : 0);
      weight.values += values;
      weight.written += use.written ? 1 : 0;
      weight.bytes += values * field.size;
      weight.has_constant_offsets &= !use.offset_varies;
      weight.widest_scalar = std::max(weight.widest_scalar, field.size);
    }
  }
  return weight;
}

/// These allow 48, 64, 96, 128, 168 and 255 registers. ptxas takes all that it is allowed to load early, and with too
/// few it spills. So the tight bounds are for the plain stencils, whose speed needs many threads.
int residents_for(const Weight& weight, const Function& function) {
  if (weight.halos == 0 || weight.flops > 1000 || function.role != Role::kernel) return 2;
  if (weight.is_light() && weight.values > 5 && weight.updated == 0 && weight.written <= 1)
    return weight.bytes <= 64 ? 10 : 8;
  if (weight.is_moderate()) {
    if (weight.is_light() || weight.has_stages) return 5;
    return weight.halos <= 2 && weight.values <= 24 && weight.updated <= 2 ? 8 : 5;
  }
  // Guards hold registers of their own.
  const bool is_guarded = std::ranges::any_of(function.parameters, &Parameter::is_unproved);
  if (weight.bytes <= 400 && weight.values <= 76 && !is_guarded) return 4;
  return weight.bytes <= (is_guarded ? 320 : 520) ? 3 : 2;
}

cuda::SharedBox box_of(const Footprint& footprint, std::size_t bytes) {
  cuda::SharedBox box{{}, static_cast<int>(std::min(bytes, cuda::most_shared_bytes))};
  for (int axis = 0; axis < 3; ++axis) box.margins[axis] = footprint.upper[axis] - footprint.lower[axis];
  return box;
}

/// Blocks of 32 cells stand for all larger ones. The runtime leaves the way out on a mesh where it needs more than a
/// GPU has.
bool fits(const std::vector<cuda::SharedBox>& boxes, const cuda::Way& way, const Function& function,
          int edge_log2 = 5) {
  return cuda::shared_bytes(boxes, way, function.dimensions, edge_log2) <= cuda::most_shared_bytes;
}

/// A stage is then computed at all points of a box, and only reads that amrcc has bounded are safe at every one.
void share_stages(const Function& function, CudaWays& chosen) {
  if (function.stated_reach) return;
  std::vector<cuda::SharedBox> boxes;
  boxes.reserve(function.stages.size());
  for (const Stage& stage : function.stages) boxes.push_back(box_of(stage.calls, stage.numbers * stage.number_bytes));
  for (const int steps : {cuda::reduction_steps, function.role == Role::kernel ? 2 : cuda::reduction_steps})
    if (const cuda::Way way{.steps = steps, .shares = true}; fits(boxes, way, function)) {
      chosen.shared = boxes;
      return chosen.ways.push_back({way, chosen.ways.front().residents});
    }
}

void share_fields(const Function& function, CudaWays& chosen) {
  constexpr cuda::Way way{.steps = cuda::reduction_steps, .shares = true};
  constexpr std::size_t least_reads = 5;
  const auto is_read_often = [](const ComponentUse& use) { return use.offsets.size() >= least_reads; };
  for (const Parameter& field : function.parameters) {
    if (field.kind != Parameter::Kind::in || std::ranges::none_of(field.components, is_read_often)) continue;
    chosen.shared.push_back(box_of(amr::detail::extent(reads_of(field)), field.size * field.components.size()));
    if (fits(chosen.shared, way, function))
      chosen.shared_fields.insert(&field);
    else
      chosen.shared.pop_back();
  }
  // It holds fewer values in registers than the first way.
  const int residents = chosen.ways.front().residents;
  if (!chosen.shared.empty()) chosen.ways.push_back({way, residents == 3 ? 4 : residents});
}

CudaWays ways_without_layers(const Function& function, const Weight& weight, bool compact) {
  const int residents = residents_for(weight, function);
  const bool reduces = function.role != Role::kernel;
  CudaWays chosen;
  chosen.ways = {
      {{.steps = reduces || weight.is_light() ? cuda::reduction_steps : 1, .unrolls = weight.is_light()}, residents}};
  if (compact || function.runs_on_planes()) return chosen;

  const int pack = static_cast<int>(16 / weight.widest_scalar);
  const bool packs = weight.has_constant_offsets && !weight.has_stages;
  if (reduces) {
    if (packs && weight.is_light() && weight.values * pack <= 8)
      chosen.ways.push_back({{.pack = pack, .steps = cuda::reduction_steps, .unrolls = true}, residents});
  } else if (packs && weight.is_light()) {
    // A point mostly serves to divide by the spacing, and a division takes registers of its own.
    const bool has_point = std::ranges::count(function.parameters, Parameter::Kind::point, &Parameter::kind) > 0;
    chosen.ways.push_back(
        {{.pack = pack, .steps = 2, .unrolls = true}, has_point ? std::min(residents, 6) : residents});
  } else if (packs && weight.is_moderate() && weight.flops <= 60) {
    chosen.ways.push_back({{.pack = pack, .unrolls = true}, std::min(residents, weight.updated <= 2 ? 5 : 4)});
  } else if (weight.is_moderate()) {
    chosen.ways.push_back({{.steps = 2, .unrolls = true}, residents >= 8 ? residents : std::min(residents, 3)});
  }
  // Shared memory spares loads of the fields that are read around the point, which are little of a heavy kernel's.
  if (weight.has_stages)
    share_stages(function, chosen);
  else if (weight.bytes <= 280 || weight.halos == 1)
    share_fields(function, chosen);
  // Computing such stages again at each call would hardly win, and would take a third of nvcc's time.
  if (weight.has_stages && weight.flops > 600 && chosen.ways.back().way.shares &&
      fits(chosen.shared, chosen.ways.back().way, function, 2) &&
      fits(chosen.shared, chosen.ways.back().way, function, 3) &&
      fits(chosen.shared, chosen.ways.back().way, function, 4))
    chosen.ways = {chosen.ways.back()};
  return chosen;
}

}  // namespace

CudaWays choose_cuda_ways(const Function& function, bool compact) {
  constexpr int fewest_residents = 2;
  const CudaWay layered{{.takes_layers = true, .march = function.march}, fewest_residents};
  if (std::ranges::any_of(function.parameters, &Parameter::on_surface)) return {{layered}, {}, {}};
  const Weight weight = weigh(function);
  CudaWays chosen = ways_without_layers(function, weight, compact);
  if (function.dimensions == 2) return chosen;
  // A second copy of a heavy kernel would cost nvcc much time. The look-up of layers is little of its work, but needs
  // registers that a tighter bound may not leave.
  CudaWay& first = chosen.ways.front();
  if (first.way.steps == 1 && (compact || (!weight.is_moderate() && first.residents == fewest_residents)))
    first.way.takes_layers = true;
  else if (!function.runs_on_planes())
    chosen.ways.push_back(layered);
  return chosen;
}

}  // namespace amrcc
