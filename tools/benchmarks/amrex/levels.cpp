// Levels around a shell, or nested around the middle.
#include "peer.hpp"
//
#include <AMReX_AmrCore.H>
#include <AMReX_FillPatchUtil.H>
#include <AMReX_MultiFabUtil.H>
#include <AMReX_YAFluxRegister.H>

#include <array>
#include <bit>
#include <memory>
#include <numbers>

namespace peer {
namespace {

/// One upwind step at the velocity (1, 1/2, 1/4). The fluxes stay in a tile's own memory. A register may be null.
void advect(const MultiFab& from, MultiFab& to, const Geometry& geometry, double dt, int tile,
            YAFluxRegister* with_coarser, YAFluxRegister* with_finer) {
  const double rate = dt / geometry.CellSize(0);
#pragma omp parallel if (!kOnGpu)
  {
    std::array<FArrayBox, 3> fluxes;
    for (MFIter it(to, IntVect(1 << 20, tile, tile)); it.isValid(); ++it) {
      const auto u = from.const_array(it);
      const auto next = to.array(it);
      for (int axis = 0; axis < 3; ++axis) {
        fluxes[axis].resize(surroundingNodes(it.tilebox(), axis), 1, The_Async_Arena());
        const auto flux = fluxes[axis].array();
        const Dim3 step = IntVect::TheDimensionVector(axis).dim3();
        const double speed = 1.0 / (1 << axis);
        ParallelFor(fluxes[axis].box(), [=] AMREX_GPU_DEVICE(int i, int j, int k) {
          flux(i, j, k) = speed * u(i - step.x, j - step.y, k - step.z);
        });
      }
      const auto x = fluxes[0].const_array(), y = fluxes[1].const_array(), z = fluxes[2].const_array();
      ParallelFor(it.tilebox(), [=] AMREX_GPU_DEVICE(int i, int j, int k) {
        next(i, j, k) = u(i, j, k) - rate * (x(i + 1, j, k) - x(i, j, k) + y(i, j + 1, k) - y(i, j, k) +
                                             z(i, j, k + 1) - z(i, j, k));
      });
      const std::array<const FArrayBox*, 3> all{&fluxes[0], &fluxes[1], &fluxes[2]};
      if (with_finer) with_finer->CrseAdd(it, all, geometry.CellSize(), dt, RunOn::Device);
      if (with_coarser) with_coarser->FineAdd(it, all, geometry.CellSize(), dt, RunOn::Device);
    }
  }
}

struct ShellOptions {
  bool is_nested = false;
  int finest = option("levels", 3) - 1;
  int cells = option("cells", 256);
  int blocks = option("blocks", 0);  // along an axis of a fixed block grid; 0 lets AMReX cluster
  int blocking = option("blocking", 8);
  int box = option("box", 64);
  double efficiency = option("efficiency", 0.7);
  bool quartic = option("quartic", false);
  bool constant = option("constant", false);
};

// nvcc takes no device lambda in a private member function, so these stand outside the class.

/// A cell stands for a cube, `half` to each side of the middle of its unit. A unit has 2^`shift` cells along its
/// `edge`.
void tag_shell(TagBoxArray& tags, int shift, double edge, double half, double centre_x) {
  assign(tags, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
    double nearest = 0, farthest = 0;
    const auto add_axis = [&](int index, double middle) {
      const double distance = std::abs(((index >> shift) + 0.5) * edge - middle);
      nearest += Math::powi<2>(amrex::max(distance - half, 0.0));
      farthest += Math::powi<2>(distance + half);
    };
    add_axis(i, centre_x), add_axis(j, 0.5), add_axis(k, 0.5);
    return nearest < 0.33 * 0.33 && farthest > 0.27 * 0.27 ? TagBox::SET : TagBox::CLEAR;
  });
}

void tag_middle(TagBoxArray& tags, int middle, int reach) {
  assign(tags, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
    const bool is_near = amrex::min(i, j, k) >= middle - reach && amrex::max(i, j, k) < middle + reach;
    return is_near ? TagBox::SET : TagBox::CLEAR;
  });
}

void ripple(MultiFab& u, double spacing) {
  const double phase = std::numbers::pi * spacing;
  assign(u, [=] AMREX_GPU_DEVICE(int i, int j, int k) {
    return std::sin(6 * phase * (i + 0.5) + 1) * std::sin(10 * phase * (j + 0.5) + 2) *
           std::sin(14 * phase * (k + 0.5) + 3);
  });
}

class Shell : public AmrCore {
 public:
  explicit Shell(const ShellOptions& options)
      : AmrCore(unit_box(options.cells >> options.finest, true), mesh_rules(options)),
        options_(options),
        u_(max_level + 1),
        next_(max_level + 1) {
    InitFromScratch(0);
    restrict_all();
    fill_all_ghosts();
    tile_ = best_tile(options.box, [&](int tile) { sweep_all(tile); });
  }

  void step() {
    fill_all_ghosts();
    sweep_all(tile_);
    std::swap(u_, next_);
    restrict_all();
  }

  /// Prepares for `subcycle`, and finds the best tile for it.
  void make_registers() {
    registers_.resize(max_level + 2);
    for (int level = 1; level <= max_level; ++level)
      registers_[level] = std::make_unique<YAFluxRegister>(grids[level], grids[level - 1], dmap[level], dmap[level - 1],
                                                           geom[level], geom[level - 1], refRatio(level - 1), level, 1);
    tile_ = best_tile(options_.box, [&](int tile) {
      advect(u_[1], next_[1], geom[1], 0, tile, registers_[1].get(), registers_[2].get());
    });
  }

  /// Berger and Colella's step. `lag` is the share of the coarser level's step that has passed.
  void subcycle(int level, double dt, double lag) {
    if (level == 0)
      u_[0].FillBoundary(geom[0].periodicity(), /*cross=*/true);
    else
      fill_from_two_levels(u_[level], level, 1, {&next_[level - 1], &u_[level - 1]}, {0, 1}, lag);
    if (level < max_level) registers_[level + 1]->reset();
    advect(u_[level], next_[level], geom[level], dt, tile_, registers_[level].get(), registers_[level + 1].get());
    std::swap(u_[level], next_[level]);
    if (level == max_level) return;
    for (const double half : {0.0, 0.5}) subcycle(level + 1, dt / 2, half);
    registers_[level + 1]->Reflux(u_[level]);
    average_down(u_[level + 1], u_[level], 0, 1, refRatio(level));
  }

  void move_to(double centre_x) {
    centre_x_ = centre_x;
    regrid(0, 0);
  }

  void print_parameters(const char* name) const {
    if (options_.blocks)
      std::printf("%s blocks=%d", name, options_.blocks);
    else
      std::printf("%s blocking=%d efficiency=%g", name, options_.blocking, options_.efficiency);
    Long stored = 0, boxes = 0;
    for (const MultiFab& u : u_) {
      stored += BoxArray(u.boxArray()).grow(1).numPts();
      boxes += u.size();
    }
    std::printf(" box=%d quartic=%d tile=%d boxes=%ld finest=%ld field_mib=%.1f", options_.box, options_.quartic, tile_,
                boxes, grids[max_level].numPts(), 2.0 * sizeof(double) * stored / (1 << 20));
  }

  Long cells() const {
    Long cells = 0;
    for (const BoxArray& boxes : grids) cells += boxes.numPts();
    return cells;
  }

  double checksum() const {
    double sum = integral_of_square(u_[max_level], geom[max_level]);
    for (int level = 0; level < max_level; ++level) {
      const iMultiFab leaf = makeFineMask(u_[level], grids[level + 1], refRatio(level), 1, 0);
      sum += MultiFab::Dot(leaf, u_[level], 0, u_[level], 0, 1, 0) / geom[level].Domain().d_numPts();
    }
    return sum;
  }

 private:
  static AmrInfo mesh_rules(const ShellOptions& options) {
    AmrInfo rules;
    rules.max_level = options.finest;
    rules.n_error_buf = {IntVect(0)};
    rules.max_grid_size = {IntVect(options.box)};
    if (options.blocks) {
      const IntVect edge((options.cells >> options.finest) / options.blocks);
      rules.blocking_factor = {edge, 2 * edge, 4 * edge};
      rules.grid_eff = 1;
    } else {
      rules.blocking_factor = {IntVect(options.blocking)};
      rules.grid_eff = options.efficiency;
    }
    return rules;
  }

  void ErrorEst(int level, TagBoxArray& tags, Real, int) override {
    if (options_.is_nested) return tag_middle(tags, geom[level].Domain().length(0) / 2, geom[0].Domain().length(0) / 4);
    // On a block grid, a cell stands for its block, and two levels below the finest for those around it too.
    const int cells = geom[level].Domain().length(0), units = options_.blocks ? options_.blocks : cells;
    tag_shell(tags, std::countr_zero(unsigned(cells / units)), 1.0 / units,
              (options_.blocks && level + 1 < max_level ? 1.5 : 0.5) / units, centre_x_);
  }

  void MakeNewLevelFromScratch(int level, Real, const BoxArray& boxes, const DistributionMapping& owners) override {
    u_[level] = MultiFab(boxes, owners, 1, 1);
    next_[level] = MultiFab(boxes, owners, 1, 1);
    ripple(u_[level], geom[level].CellSize(0));
  }

  void RemakeLevel(int level, Real, const BoxArray& boxes, const DistributionMapping& owners) override {
    next_[level].clear();  // Freed first, to keep the peak low.
    MultiFab moved(boxes, owners, 1, 1);
    fill_from_two_levels(moved, level, /*ghosts=*/0);
    u_[level] = std::move(moved);
    next_[level] = MultiFab(boxes, owners, 1, 1);
  }

  void MakeNewLevelFromCoarse(int, Real, const BoxArray&, const DistributionMapping&) override {
    Abort("the number of levels never changes");
  }
  void ClearLevel(int) override { Abort("the number of levels never changes"); }

  void fill_from_two_levels(MultiFab& target, int level, int ghosts) {
    fill_from_two_levels(target, level, ghosts, {&u_[level - 1]}, {0}, 0);
  }

  void fill_from_two_levels(MultiFab& target, int level, int ghosts, const Vector<MultiFab*>& coarse,
                            const Vector<Real>& times, double time) {
    constexpr int kPeriodic = BCType::int_dir;
    const Vector<BCRec> sides{{kPeriodic, kPeriodic, kPeriodic, kPeriodic, kPeriodic, kPeriodic}};
    PhysBCFunctNoOp no_walls;
    InterpBase* prolong = &mf_cell_cons_interp;
    if (options_.quartic) prolong = &quartic_interp;
    if (options_.constant) prolong = &mf_pc_interp;
    FillPatchTwoLevels(target, IntVect(ghosts), time, coarse, times, {&u_[level]}, {time}, 0, 0, 1, geom[level - 1],
                       geom[level], no_walls, 0, no_walls, 0, refRatio(level - 1), prolong, sides, 0);
  }

  void fill_all_ghosts() {
    u_[0].FillBoundary(geom[0].periodicity(), /*cross=*/true);
    for (int level = 1; level <= max_level; ++level) fill_from_two_levels(u_[level], level, 1);
  }

  void sweep_all(int tile) {
    for (int level = 0; level <= max_level; ++level)
      sweep(u_[level], next_[level], std::ldexp(kRate, 2 * (level - max_level)), tile);
  }

  void restrict_all() {
    for (int level = max_level; level > 0; --level) average_down(u_[level], u_[level - 1], 0, 1, refRatio(level - 1));
  }

  ShellOptions options_;
  double centre_x_ = 0.5;
  std::vector<MultiFab> u_, next_;
  std::vector<std::unique_ptr<YAFluxRegister>> registers_;  // of each level with the next coarser one
  int tile_ = 0;
};

void run_steps(const char* name, const ShellOptions& options) {
  Shell shell(options);
  const auto ms = warm_sample_ms(kSteps, [&] { shell.step(); });
  shell.print_parameters(name);
  report(ms, shell.cells(), shell.checksum());
}

ShellOptions nested_levels() {
  return {.is_nested = true, .finest = 7, .cells = 128 << 7, .blocking = 16, .efficiency = 1};
}

/// The cells that lie in just one of two box arrays, as a share of the first.
double changed_share(const BoxArray& before, const BoxArray& after) {
  const double common = intersect(before, after).d_numPts();
  return (before.d_numPts() + after.d_numPts() - 2 * common) / before.d_numPts();
}

}  // namespace

void run_shell() { run_steps("shell", {}); }

void run_nested() { run_steps("nested", nested_levels()); }

void run_subcycled() {
  Shell nest(nested_levels());
  nest.make_registers();
  const auto step = [&] { nest.subcycle(0, 0.5 / 128, 0); };
  step();
  const auto ms = sample_ms(1, step);
  nest.print_parameters("subcycled");
  report(ms, nest.cells(), nest.checksum());
}

void run_regrid() {
  Shell shell({});
  std::vector<double> totals, calls, steps, changes;
  const int warm_up = option("warm_up", 0);
  for (int round = 0; round < warm_up + 11; ++round) {
    const BoxArray before(shell.boxArray(shell.maxLevel()).boxList());
    const double call = time_ms([&] { shell.move_to(round % 2 ? 0.5 : 0.5 + 1.0 / 64); });
    // Copy plans are built, and new pages touched, in the first step on a mesh.
    const double first_step = time_ms([&] { shell.step(); });
    const double second_step = time_ms([&] { shell.step(); });
    if (round < warm_up) continue;
    calls.push_back(call);
    steps.push_back(second_step);
    totals.push_back(call + first_step - second_step);
    changes.push_back(changed_share(before, shell.boxArray(shell.maxLevel())));
  }
  shell.print_parameters("regrid");
  std::printf(" changed=%.3f call_ms=%.2f step_ms=%.2f", quantile(changes, 0.5), quantile(calls, 0.5),
              quantile(steps, 0.5));
  report(totals, shell.cells(), shell.checksum());
}

}  // namespace peer
