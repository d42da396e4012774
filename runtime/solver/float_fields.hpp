// Solves for fields of float, by way of copies in double. The rounding of a float p alone leaves a residual that grows
// with the square of the cells along an axis, and would soon hide the true one.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <amr/orthomin.hpp>

namespace amr::detail {

template <int D>
class FloatFields {
 public:
  using Narrow = Field<float, D>;
  using Wide = Field<double, D>;
  using Solve = std::function<Convergence(Wide& p, const Wide& f, const std::vector<const Wide*>& beta)>;

  Convergence solve(Narrow& p, const Narrow& f, const std::vector<const Narrow*>& beta, const Solve& solve_in_double);

 private:
  class Copy {
   public:
    /// With the name and the boundary conditions of `source`. It stays untouched while that does.
    Wide& of(const Narrow& source);

   private:
    std::optional<Wide> wide_;
    std::array<std::int64_t, 4> made_from_{};
  };

  Copy p_;
  Copy f_;
  std::array<Copy, D> beta_;
};

extern template class FloatFields<2>;
extern template class FloatFields<3>;

}  // namespace amr::detail
