// AMReX's side of the problem in docs/amrex.md. amrcc's side is in test/manual/spot.
#include <AMReX_Config.H>
#undef AMREX_USE_SIMD  // Only ParallelForSIMD uses it, through headers that the package lacks.

#include <AMReX_AmrCore.H>
#include <AMReX_FillPatchUtil.H>
#include <AMReX_MultiFabUtil.H>

#include <array>
#include <cmath>
#include <cstdio>

namespace {
using namespace amrex;

class HotSpot : public AmrCore {
 public:
  HotSpot() : AmrCore(Geometry(Box({0, 0}, {63, 63}), RealBox({0, 0}, {1, 1}), 0, {1, 1}), mesh_rules()) {
    InitFromScratch(0);
    average_down(u_[1], u_[0], 0, 1, 2);
  }

  void step(Real dt) {
    std::array<std::array<MultiFab, 2>, 2> flux;
    for (int level = 0; level < 2; ++level) {
      MultiFab with_ghosts(grids[level], dmap[level], 1, 1);
      fill_patch(with_ghosts, level);
      for (int axis = 0; axis < 2; ++axis) {
        const IntVect e = IntVect::TheDimensionVector(axis);
        const Real h = geom[level].CellSize(axis);
        flux[level][axis].define(convert(grids[level], e), dmap[level], 1, 0);
        const auto u = with_ghosts.const_arrays();
        const auto f = flux[level][axis].arrays();
        ParallelFor(flux[level][axis], [=](int box, int i, int j, int k) {
          f[box](i, j, k) = (u[box](i - e[0], j - e[1], k) - u[box](i, j, k)) / h;
        });
      }
    }
    average_down_faces(GetArrOfConstPtrs(flux[1]), GetArrOfPtrs(flux[0]), refRatio(0), geom[0]);
    for (int level = 0; level < 2; ++level) {
      const Real h = geom[level].CellSize(0);
      const auto u = u_[level].arrays();
      const auto fx = flux[level][0].const_arrays(), fy = flux[level][1].const_arrays();
      ParallelFor(u_[level], [=](int box, int i, int j, int k) {
        u[box](i, j, k) -= dt * (fx[box](i + 1, j, k) - fx[box](i, j, k) + fy[box](i, j + 1, k) - fy[box](i, j, k)) / h;
      });
    }
    average_down(u_[1], u_[0], 0, 1, 2);
  }

  void print() const {
    const iMultiFab uncovered = makeFineMask(u_[0], grids[1], refRatio(0), 1, 0);
    const Real square = MultiFab::Dot(uncovered, u_[0], 0, u_[0], 0, 1, 0) / (64 * 64) +
                        MultiFab::Dot(u_[1], 0, u_[1], 0, 1, 0) / (128 * 128);
    std::printf("%ld leaf cells, integrals %.12e %.12e\n", uncovered.sum(0) + grids[1].numPts(),
                u_[0].sum(0) / (64 * 64), square);
  }

 private:
  // With these, AMReX refines exactly those squares of 8 by 8 coarse cells that hold a tagged cell.
  static AmrInfo mesh_rules() {
    AmrInfo rules;
    rules.max_level = 1;
    rules.blocking_factor = {IntVect(8), IntVect(16)};
    rules.n_error_buf = {IntVect(0)};
    rules.grid_eff = 1;
    return rules;
  }

  void MakeNewLevelFromScratch(int level, Real, const BoxArray& boxes, const DistributionMapping& ranks) override {
    u_[level].define(boxes, ranks, 1, 0);
    const Real h = geom[level].CellSize(0);
    const auto u = u_[level].arrays();
    ParallelFor(u_[level], [=](int box, int i, int j, int k) {
      const Real x = (i + 0.5) * h, y = (j + 0.5) * h;
      u[box](i, j, k) = std::exp(-((x - 0.45) * (x - 0.45) + (y - 0.55) * (y - 0.55)) / 0.004);
    });
  }

  void ErrorEst(int level, TagBoxArray& tags, Real, int) override {
    const auto u = u_[level].const_arrays();
    const auto tag = tags.arrays();
    ParallelFor(u_[level], [=](int box, int i, int j, int k) {
      if (u[box](i, j, k) > 0.01) tag[box](i, j, k) = TagBox::SET;
    });
  }

  void RemakeLevel(int level, Real, const BoxArray& boxes, const DistributionMapping& ranks) override {
    MultiFab moved(boxes, ranks, 1, 0);
    fill_patch(moved, level);
    u_[level] = std::move(moved);
  }

  void MakeNewLevelFromCoarse(int, Real, const BoxArray&, const DistributionMapping&) override {
    Abort("level 1 exists from the start");
  }
  void ClearLevel(int) override { Abort("level 1 exists until the end"); }

  void fill_patch(MultiFab& target, int level) {
    const Vector<BCRec> periodic{{BCType::int_dir, BCType::int_dir, BCType::int_dir, BCType::int_dir}};
    PhysBCFunctNoOp none;
    if (level == 0)
      FillPatchSingleLevel(target, 0, {&u_[0]}, {0}, 0, 0, 1, geom[0], none, 0);
    else
      FillPatchTwoLevels(target, 0, {&u_[0]}, {0}, {&u_[1]}, {0}, 0, 0, 1, geom[0], geom[1], none, 0, none, 0,
                         refRatio(0), &quartic_interp, periodic, 0);
  }

  std::array<MultiFab, 2> u_;
};

}  // namespace

int main(int argc, char** argv) {
  amrex::Initialize(argc, argv);
  {
    HotSpot spot;
    for (int step = 1; step <= 400; ++step) {
      spot.step(1e-5);
      if (step % 20 == 0) spot.regrid(0, 0);
    }
    spot.print();
  }
  amrex::Finalize();
}
