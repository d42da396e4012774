// What runs once, or seldom. `dts` and `zeners` have an entry for each level.
#include <algorithm>

#include <amr/app/noise.hpp>

#include "seismic/kernels/model.hpp"
#include "seismic/kernels/stored.hpp"

namespace seismic {

using amr::Table;

template <class T>
[[amr::kernel]] void fill_cells(Out<CellModuli<T>> moduli, Out<T> lowered, Point p, Table<Zener<double>> zeners,
                                Table<double> dts, Outline outline, Table<Stratum> strata, Table<float> sheets,
                                Table<Node> nodes, Table<double> depths) {
  const Model<Table> model{outline, strata, sheets, nodes, depths};
  const double h = p.spacing(0);
  const Laminate rock = model.cell(p.position(), h);
  const double share = model.rock_share(p.position());
  const auto store = [&](int at, Stiffness m) {
    const Modulus<T> parts = for_step<T>(share * m, dts[p.level()] / h, zeners[p.level()]);
    moduli()[at] = parts[0];
    moduli()[at + 1] = parts[1];
  };
  store(0, rock.p());
  store(2, rock.s);
  store(4, rock.coupling());
  store(6, rock.vertical());
  lowered() = static_cast<T>(lowered_order(p.position(), h, [&](const Place& at) { return model.rock_share(at); }));
}

template <class T>
[[amr::kernel]] void fill_faces(Out<Face<T>> face, Point p, int axis, Table<double> dts, Outline outline,
                                Table<Stratum> strata, Table<float> sheets, Table<Node> nodes, Table<double> depths) {
  const double mass = Model<Table>{outline, strata, sheets, nodes, depths}.face_mass(p.position(), axis, p.spacing(0));
  face()[0] = static_cast<T>(mass > 0 ? dts[p.level()] / (p.spacing(0) * mass) : 0);
}

template <class T>
[[amr::kernel]] void fill_edges(Out<Modulus<T>> edge, Point p, int axis, Table<Zener<double>> zeners, Table<double> dts,
                                Outline outline, Table<Stratum> strata, Table<float> sheets, Table<Node> nodes,
                                Table<double> depths) {
  const Model<Table> model{outline, strata, sheets, nodes, depths};
  edge() = for_step<T>(model.edge_rigidity(p.position(), axis, p.spacing(0)), dts[p.level()] / p.spacing(0),
                       zeners[p.level()]);
}

template <class T>
[[amr::kernel]] void fill_water_cells(Out<T> stiffness, Out<T> lowered, Point p, double modulus, Table<double> dts,
                                      Outline outline, Table<Stratum> strata, Table<float> sheets, Table<Node> nodes,
                                      Table<double> depths) {
  const Model<Table> model{outline, strata, sheets, nodes, depths};
  const double h = p.spacing(0);
  const Place at = p.position();
  const double volume = water_volume(model, at, h);
  stiffness() = static_cast<T>(volume > 0 ? modulus * dts[p.level()] / (h * volume) : 0);
  lowered() =
      static_cast<T>(at[2] < 2 * h ? 1 : lowered_order(at, h, [&](const Place& to) { return model.water_share(to); }));
}

template <class T>
[[amr::kernel]] void fill_water_faces(Out<T> buoyancy, Point p, int axis, double density, Table<double> dts,
                                      Outline outline, Table<Stratum> strata, Table<float> sheets, Table<Node> nodes,
                                      Table<double> depths) {
  const double h = p.spacing(0);
  const Place face = moved(p.position(), axis, -h / 2);
  const double share = Model<Table>{outline, strata, sheets, nodes, depths}.water_share(face);
  buoyancy() = static_cast<T>(dts[p.level()] / density / h * share * water_mobility(face[2], h));
}

/// The rise of the share of water from the cell before a face to the face, and from there to the cell after it.
template <class T>
[[amr::kernel]] void fill_floor(Out<std::array<T, 2>> rises, Point p, int axis, Outline outline, Table<Stratum> strata,
                                Table<float> sheets, Table<Node> nodes, Table<double> depths) {
  const Model<Table> model{outline, strata, sheets, nodes, depths};
  const double h = p.spacing(0);
  const Place after = p.position();
  const Place before = moved(after, axis, -h);
  const double share = model.water_share(moved(after, axis, -h / 2));
  rises()[0] = static_cast<T>(before[2] > 0 ? share - model.water_share(before) : 0);
  rises()[1] = static_cast<T>(after[2] > 0 ? model.water_share(after) - share : 0);
}

template <class T>
[[amr::kernel]] void shake(Out<T> v, Point p, int axis, double amplitude) {
  v() = static_cast<T>(amplitude * amr::app::noise_at({p.index(0), p.index(1), p.index(2), axis}));
}

template <class T>
[[amr::kernel]] void calm_air(InOut<T> v, In<Face<T>> face) {
  if (face()[0] == 0) v() = 0;
}

/// `full` is the buoyancy of open water.
template <class T>
[[amr::kernel]] void calm_dry_faces(InOut<T> flow, In<T> buoyancy, T full) {
  flow() *= std::min(buoyancy() / full, T(1));
}

template decltype(fill_cells<float>) fill_cells<float>;
template decltype(fill_cells<double>) fill_cells<double>;
template decltype(fill_faces<float>) fill_faces<float>;
template decltype(fill_faces<double>) fill_faces<double>;
template decltype(fill_edges<float>) fill_edges<float>;
template decltype(fill_edges<double>) fill_edges<double>;
template decltype(fill_water_cells<float>) fill_water_cells<float>;
template decltype(fill_water_cells<double>) fill_water_cells<double>;
template decltype(fill_water_faces<float>) fill_water_faces<float>;
template decltype(fill_water_faces<double>) fill_water_faces<double>;
template decltype(fill_floor<float>) fill_floor<float>;
template decltype(fill_floor<double>) fill_floor<double>;
template decltype(shake<float>) shake<float>;
template decltype(shake<double>) shake<double>;
template decltype(calm_air<float>) calm_air<float>;
template decltype(calm_air<double>) calm_air<double>;
template decltype(calm_dry_faces<float>) calm_dry_faces<float>;
template decltype(calm_dry_faces<double>) calm_dry_faces<double>;

}  // namespace seismic
