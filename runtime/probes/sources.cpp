// Each point that sources reach is a task, which adds them in their order. So neither threads nor ranks change a bit.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <tuple>

#include <amr/detail/sites.hpp>

#include "device/profile.hpp"
#include "launch/recording.hpp"
#include "mesh/spreading.hpp"
#include "probes/sites.hpp"

namespace amr::detail {
namespace {

/// One corner at a time. Spread together, their shares would be summed in a way that depends on where blocks end.
void spread_corners(const FieldState& field, const Surrounded& around,
                    const std::function<void(const Portion&)>& take) {
  for (Axes corner = 0; corner < 8; ++corner) {
    Taps taps;
    for (int axis = 0; const auto& [first, weight] : around.brackets) {
      if (!has(corner, axis))
        taps[axis].push_back({first, 0, 1 - weight});
      else if (weight != 0)
        taps[axis].push_back({first + 1, 0, weight});
      ++axis;
    }
    if (std::ranges::none_of(taps, [](const std::vector<Tap>& along) { return along.empty(); }))
      spread(field.mesh()->layout(), field.scheme().nodal, around.level, std::move(taps), take);
  }
}

Plan plan_sources(const FieldState& field, std::span<const double> coordinates) {
  const Layout& layout = field.mesh()->layout();
  const int axes = layout.domain().dimensions;
  std::map<std::tuple<Node, Axes, Index>, std::vector<Term>> terms;
  for (std::int64_t source = 0; source < std::ssize(coordinates) / axes; ++source) {
    const Surrounded around(field, coordinates.subspan(source * axes, axes));
    spread_corners(field, around, [&](const Portion& portion) {
      if (!layout.is_in(field.scheme().region, portion.block))
        fail("sources, number ", source, ": it reaches beyond the region of ", field.label());
      if (!layout.owns(portion.block)) return;
      for (const Tap& z : (*portion.taps)[2])
        for (const Tap& y : (*portion.taps)[1])
          for (const Tap& x : (*portion.taps)[0])
            terms[{portion.block, portion.sides, {x.point, y.point, z.point}}].push_back(
                {source * field.element().components, x.weight * y.weight * z.weight * portion.density});
    });
  }
  std::vector<Addition> additions;
  for (auto& [place, list] : terms) {
    const auto& [block, sides, local] = place;
    additions.push_back({{block, sides, {local, {1, 1, 1}}}, std::move(list)});
  }
  return field.plans().add(additions);
}

void check_amounts(const FieldState& field, std::span<const std::byte> amounts) {
  with_scalar_type(field.element(), [&]<class S>(S amount) {
    for (std::size_t at = 0; at < amounts.size(); at += sizeof(S)) {
      std::memcpy(&amount, &amounts[at], sizeof(S));
      if (!std::isfinite(amount))
        fail("sources, number ", at / field.element().bytes(), ": its amount for ", field.label(), " is ",
             std::isnan(amount) ? "NaN" : "infinite");
    }
  });
}

}  // namespace

class SourcesState {
 public:
  SourcesState(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates)
      : sites_("sources", std::move(mesh), std::move(coordinates)) {}

  void add(FieldState& field, std::span<const std::byte> amounts) {
    if (const std::int64_t given = std::ssize(amounts) / field.element().bytes(); given != sites_.size())
      fail("sources: there are ", sites_.size(), ", but ", field.label(), " is given ", given, " amounts");
    if (Recording* recording = Recording::open()) {
      check_amounts(field, amounts);
      const auto act = [this, kept = std::vector(amounts.begin(), amounts.end())](FieldState& to) { add(to, kept); };
      return recording->add("sources", {Action::Kind::add, {&field}, act});
    }
    MeshState& mesh = sites_.mesh();
    const Timed timed(mesh.backend(), "(sources)");
    const Plan& plan =
        *sites_.planned_for(field, [&](const FieldState& like) { return plan_sources(like, sites_.coordinates()); });
    if (amounts.empty()) return;
    mesh.comm().begin("sources.add", mesh.comm().signature_of(amounts));
    check_amounts(field, amounts);
    mesh.comm().or_abort(explained([] { return "sources: out of memory for their amounts"; },
                                   [&] {
                                     if (amounts.size() > capacity_) {
                                       amounts_ = mesh.backend().allocate(amounts.size());
                                       capacity_ = amounts.size();
                                     }
                                     mesh.backend().refresh(amounts_, amounts);
                                     mesh.run(field.batch(plan, {amounts_.get(), 1}, field.values().array()));
                                     field.changed_within_boundaries();
                                   }));
  }

 private:
  Sites<Plan> sites_;
  Buffer amounts_;
  std::size_t capacity_ = 0;
};

Owned<SourcesState> make_sources(std::shared_ptr<MeshState> mesh, std::vector<double> coordinates) {
  return {std::make_unique<SourcesState>(std::move(mesh), std::move(coordinates)).release(),
          [](SourcesState* state) { std::default_delete<SourcesState>()(state); }};
}

void add_at_sources(SourcesState* sources, FieldState& field, std::span<const std::byte> amounts) {
  if (sources == nullptr) fail("sources were used after they were moved from");
  sources->add(field, amounts);
}

}  // namespace amr::detail
