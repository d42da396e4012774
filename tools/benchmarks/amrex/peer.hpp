// What the cases on AMReX's side share.
#pragma once

#include <AMReX_Config.H>
#undef AMREX_USE_SIMD  // Only ParallelForSIMD uses it, through headers that the package lacks.

#include <AMReX_Geometry.H>
#include <AMReX_MultiFab.H>
#include <AMReX_ParmParse.H>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

namespace peer {
using namespace amrex;

#ifdef AMREX_USE_GPU
constexpr bool kOnGpu = true;
#else
constexpr bool kOnGpu = false;
#endif

// ---- Measuring

template <class T>
T option(const char* name, T value) {
  ParmParse().query(name, value);
  return value;
}

/// Until the device has finished.
double time_ms(auto work) {
  Gpu::synchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  Gpu::synchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> sample_ms(int count, auto work) {
  std::vector<double> samples(count);
  for (double& sample : samples) sample = time_ms(work);
  return samples;
}

std::vector<double> warm_sample_ms(int count, auto work) {
  sample_ms(option("warm_up", 0), work);
  return sample_ms(count, work);
}

inline double quantile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  return samples[std::lround(share * double(samples.size() - 1))];
}

/// The tile edge at which `sweep(tile)` is fastest. The sweep must leave its input unchanged. A GPU has no tiles.
int best_tile(int largest, auto sweep) {
  if (kOnGpu) return largest;
  std::pair best{HUGE_VAL, largest};
  for (int tile = 8; tile <= largest; tile *= 2)
    best = std::min(best, {quantile(sample_ms(3, [&] { sweep(tile); }), 0), tile});
  return best.second;
}

/// Ends the line that a case began with its name and parameters.
inline void report(const std::vector<double>& ms, Long cells, double checksum) {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf(" gpu=%d threads=%d ms=%.3f q1=%.3f q3=%.3f cells=%ld rss_mib=%ld checksum=%.12e\n", kOnGpu,
              OpenMP::get_max_threads(), quantile(ms, 0.5), quantile(ms, 0.25), quantile(ms, 0.75), cells,
              usage.ru_maxrss / 1024, checksum);
}

// ---- Fields

constexpr int kSteps = 21;
constexpr double kRate = 0.1;  // dt / h^2 at the finest spacing

AMREX_GPU_HOST_DEVICE AMREX_FORCE_INLINE double heat(double rate, double c, double xm, double xp, double ym, double yp,
                                                     double zm, double zp) {
  return c + rate * (xm + xp + ym + yp + zm + zp - 6.0 * c);
}

inline void sweep(const MultiFab& from, MultiFab& to, double rate, [[maybe_unused]] int tile) {
#ifdef AMREX_USE_GPU
  // One launch covers all boxes, and the host does not wait for it.
  const auto all_u = from.const_arrays();
  const auto all_next = to.arrays();
  ParallelFor(to, [=] AMREX_GPU_DEVICE(int box, int i, int j, int k) {
    const auto& u = all_u[box];
    all_next[box](i, j, k) = heat(rate, u(i, j, k), u(i - 1, j, k), u(i + 1, j, k), u(i, j - 1, k), u(i, j + 1, k),
                                  u(i, j, k - 1), u(i, j, k + 1));
  });
#else
  // Whole rows vectorise best, so tiles are never cut along x.
#pragma omp parallel
  for (MFIter it(to, IntVect(1 << 20, tile, tile)); it.isValid(); ++it) {
    const auto u = from.const_array(it);
    const auto next = to.array(it);
    ParallelFor(it.tilebox(), [=](int i, int j, int k) {
      next(i, j, k) = heat(rate, u(i, j, k), u(i - 1, j, k), u(i + 1, j, k), u(i, j - 1, k), u(i, j + 1, k),
                           u(i, j, k - 1), u(i, j, k + 1));
    });
  }
#endif
}

template <class Field, class Value>
void assign(Field& field, Value value) {
#ifdef AMREX_USE_GPU
  const auto all = field.arrays();
  ParallelFor(field, [=] AMREX_GPU_DEVICE(int box, int i, int j, int k) { all[box](i, j, k) = value(i, j, k); });
  Gpu::streamSynchronize();  // What follows may use other streams.
#else
#pragma omp parallel
  for (MFIter it(field, true); it.isValid(); ++it) {
    const auto u = field.array(it);
    ParallelFor(it.tilebox(), [=](int i, int j, int k) { u(i, j, k) = value(i, j, k); });
  }
#endif
}

inline Geometry unit_box(int cells, int periodic) {
  return {Box(IntVect(0), IntVect(cells - 1)),
          RealBox({0, 0, 0}, {1, 1, 1}),
          CoordSys::cartesian,
          {periodic, periodic, periodic}};
}

inline double integral_of_square(const MultiFab& u, const Geometry& geometry) {
  return MultiFab::Dot(u, 0, 1, 0) / geometry.Domain().d_numPts();
}

// ---- The cases of other files

void run_shell();
void run_nested();
void run_subcycled();
void run_regrid();
void run_particles();

}  // namespace peer
