#include "solver/float_fields.hpp"

#include <limits>
#include <span>

#include "fail.hpp"
#include "field/field_state.hpp"
#include "solver/iteration.hpp"
#include "vectors.amr.hpp"

namespace amr::detail {
namespace {

void copy_boundaries(const FieldState& narrow, FieldState& wide) {
  MeshState& mesh = *wide.mesh();
  mesh.comm().begin("the boundaries in double", narrow.number());
  mesh.comm().or_abort([&] {
    if (const VaryingBoundaries* varying = narrow.plans().boundaries()) {
      for (int boundary = 0; boundary < boundary_count; ++boundary)
        if (narrow.boundaries()[boundary].varies) wide.prepare_boundary(boundary);
      std::vector<float> floats(varying->size);
      if (!floats.empty()) {
        mesh.backend().fetch(narrow.boundary_values().array().first, std::as_writable_bytes(std::span(floats)));
        const std::vector<double> doubles(floats.begin(), floats.end());
        mesh.backend().store(wide.boundary_values().array().first, std::as_bytes(std::span(doubles)));
      }
    }
    for (int boundary = 0; boundary < boundary_count; ++boundary)
      wide.set_boundary(boundary, narrow.boundaries()[boundary], 0, 1);
  });
}

void check(const FieldState& field, const FieldState* solution, bool is_read_beside_cells) {
  if (&field == solution)
    fail("Poisson: ", field.label(), " is both the solution and ",
         is_read_beside_cells ? "beta" : "the right-hand side");
  if (field.region()) fail("Poisson: ", field.label(), " must have the whole mesh, not a region");
  if (is_read_beside_cells && field.scheme().couples_components())
    fail("Poisson: ", field.label(), " holds floats, so it needs a built-in transfer");
}

}  // namespace

template <int D>
FloatFields<D>::Wide& FloatFields<D>::Copy::of(const Narrow& source) {
  const FieldState& narrow = *Internals::of(source);
  const auto state = [&] {
    return std::array{narrow.number(), narrow.version(), narrow.mesh()->layouts_made(),
                      Internals::of(*wide_)->version()};
  };
  if (!wide_ || Internals::of(*wide_)->mesh() != narrow.mesh() || made_from_[0] != narrow.number()) {
    wide_.reset();
    wide_.emplace(Internals::mesh_of<D>(narrow.mesh()), narrow.name(),
                  FieldOptions{.centring = narrow.options().centring, .transfer = narrow.options().transfer});
  } else if (state() == made_from_) {
    return *wide_;
  }
  copy_boundaries(narrow, *Internals::of(*wide_));
  vectors::widen<D>(*wide_, source);
  made_from_ = state();
  return *wide_;
}

template <int D>
Convergence FloatFields<D>::solve(Narrow& p, const Narrow& f, const std::vector<const Narrow*>& beta,
                                  const Solve& solve_in_double) {
  FieldState& unknown = *Internals::of(p);
  check(unknown, nullptr, true);
  check(*Internals::of(f), &unknown, false);
  std::vector<const Wide*> wide_beta;
  for (const Narrow* field : beta) {
    check(*Internals::of(*field), &unknown, true);
    wide_beta.push_back(&beta_[wide_beta.size()].of(*field));
  }
  Wide& wide = p_.of(p);
  const auto hand_back = [&] {
    vectors::narrow<D>(p, wide);
    unknown.set_sharp_cells(Internals::of(wide)->scheme().sharp);
  };
  Convergence convergence{};
  try {
    convergence = solve_in_double(wide, f_.of(f), wide_beta);
  } catch (...) {
    hand_back();
    throw;
  }
  // Below this, the lesser values would lose their digits as kernels flush them to zero.
  constexpr double least = std::numeric_limits<float>::min() / std::numeric_limits<float>::epsilon();
  const double magnitude = largest_magnitude<D>(wide);
  if (magnitude > std::numeric_limits<float>::max() || (magnitude > 0 && magnitude < least))
    fail("Poisson: the solution reaches ", magnitude, ", which is too ", magnitude < 1 ? "small" : "large", " for ",
         unknown.label(), " of floats. Change the units");
  hand_back();
  return convergence;
}

template class FloatFields<2>;
template class FloatFields<3>;

}  // namespace amr::detail
