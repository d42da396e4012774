#include <amr/poisson.hpp>

#include "handles.hpp"

namespace amr::python {
namespace {

using Outcome = std::pair<int, double>;

/// Each solver serves one type of field on one mesh.
struct AnyPoisson {
  /// Takes no beta, one for the cells, or one for each axis.
  std::function<Convergence(const AnyField& p, const AnyField& f, const std::vector<AnyField>& beta)> solve;
};

struct AnyOrthomin {
  std::function<Convergence(const AnyField& x, const AnyField& b, py::handle apply, py::handle precondition)> solve;
};

template <class Options>
Options iteration_options(const py::dict& given) {
  Options options;
  take(given, "tolerance", options.tolerance);
  take(given, "absolute_tolerance", options.absolute_tolerance);
  take(given, "max_iterations", options.max_iterations);
  take(given, "directions", options.directions);
  return options;
}

template <class T, int D>
AnyPoisson poisson_for(const AnyMesh& mesh, const PoissonOptions& options) {
  const auto solver = mesh.keeper->keep([&] { return std::make_shared<Poisson<T, D>>(options); });
  return {[solver](const AnyField& p, const AnyField& f, const std::vector<AnyField>& beta) {
    if (beta.empty()) return solver->solve(p.as<T, D>(), f.as<T, D>());
    const auto at = [&](int axis) -> const Field<T, D>& { return beta.at(axis).as<T, D>(); };
    if (beta.size() == 1) return solver->solve(p.as<T, D>(), f.as<T, D>(), at(0));
    if constexpr (D == 2)
      return solver->solve(p.as<T, D>(), f.as<T, D>(), typename Poisson<T, D>::Faces{at(0), at(1)});
    else
      return solver->solve(p.as<T, D>(), f.as<T, D>(), typename Poisson<T, D>::Faces{at(0), at(1), at(2)});
  }};
}

AnyPoisson make_poisson(const AnyMesh& mesh, bool is_float, const py::dict& given) {
  auto options = iteration_options<PoissonOptions>(given);
  take(given, "smoother", options.smoother);
  take(given, "sweeps", options.sweeps);
  take(given, "remove_mean", options.remove_mean);
  if (mesh.dimensions() == 2) return (is_float ? poisson_for<float, 2> : poisson_for<double, 2>)(mesh, options);
  return (is_float ? poisson_for<float, 3> : poisson_for<double, 3>)(mesh, options);
}

/// A field of the solver's, which Python may use only while this lasts.
class Loan {
 public:
  template <int D>
  explicit Loan(const Field<double, D>& field)
      : object_(py::cast(
            AnyField{{std::make_shared<char>(), const_cast<detail::FieldHandle*>(&Internals::handle_of(field))},
                     const_cast<Field<double, D>*>(&field),
                     detail::element_of<double>,
                     D})),
        field_(object_.cast<AnyField*>()) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  Loan(Loan&&) = delete;
  Loan& operator=(Loan&&) = delete;
  ~Loan() { field_->held.reset(); }

  [[nodiscard]] const py::object& object() const { return object_; }

 private:
  py::object object_;
  AnyField* field_;
};

template <int D>
AnyOrthomin orthomin_for(const AnyMesh& mesh, const OrthominOptions& options) {
  const auto solver = mesh.keeper->keep([&] { return std::make_shared<Orthomin<double, D>>(options); });
  const auto operator_of = [](py::handle function) -> Orthomin<double, D>::Operator {
    if (function.is_none()) return {};
    return [function](const Field<double, D>& in, Field<double, D>& out) {
      function(Loan(in).object(), Loan(out).object());
    };
  };
  return {[=](const AnyField& x, const AnyField& b, py::handle apply, py::handle precondition) {
    return solver->solve(x.as<double, D>(), b.as<double, D>(), operator_of(apply), operator_of(precondition));
  }};
}

Outcome outcome_of(Convergence convergence) { return {convergence.iterations, convergence.residual}; }

}  // namespace

void add_solvers(py::module_& module) {
  py::class_<AnyPoisson>(module, "Poisson")
      .def(py::init(&make_poisson))
      .def("solve", [](const AnyPoisson& self, const AnyField& p, const AnyField& f,
                       const std::vector<AnyField>& beta) { return outcome_of(self.solve(p, f, beta)); });
  py::class_<AnyOrthomin>(module, "Orthomin")
      .def(py::init([](const AnyMesh& mesh, const py::dict& given) {
        return (mesh.dimensions() == 2 ? orthomin_for<2> : orthomin_for<3>)(mesh,
                                                                            iteration_options<OrthominOptions>(given));
      }))
      .def("solve", [](const AnyOrthomin& self, const AnyField& x, const AnyField& b, py::handle apply,
                       py::handle precondition) { return outcome_of(self.solve(x, b, apply, precondition)); });
}

}  // namespace amr::python
