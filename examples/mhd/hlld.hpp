// The HLLD Riemann solver of Miyoshi and Kusano (2005). Five waves divide the fan at a face:
//
//     fast     Alfvén   contact   Alfvén     fast
//        \   *    \   **   |   **   /    *   /
//   left  \        \       |       /        /  right
#pragma once

#include <algorithm>
#include <cmath>

namespace mhd {

/// A vector in the face. Its component t lies in the plane of the mesh.
struct Tangent {
  double t, z;
};

inline Tangent operator+(Tangent a, Tangent b) { return {a.t + b.t, a.z + b.z}; }
inline Tangent operator-(Tangent a, Tangent b) { return {a.t - b.t, a.z - b.z}; }
inline Tangent operator*(double s, Tangent a) { return {s * a.t, s * a.z}; }
inline double dot(Tangent a, Tangent b) { return a.t * b.t + a.z * b.z; }
inline Tangent choose(bool first, Tangent a, Tangent b) { return {first ? a.t : b.t, first ? a.z : b.z}; }

/// The plasma on one side of a face. Its velocity is u across the face and v along it.
struct Side {
  double rho, u, p;
  Tangent v, b;
};

struct FaceFlux {
  double mass, normal_momentum, energy;
  Tangent momentum, b;
};

/// The speed of the fast magnetosonic wave, where the field is `bn` along its direction, and `bt2` squared across.
inline double fast_speed(double density, double p, double bn, double bt2, double gamma) {
  const double sound = gamma * p, alfven = bn * bn + bt2;
  return std::sqrt((sound + alfven + std::sqrt((alfven - sound) * (alfven - sound) + 4 * sound * bt2)) / (2 * density));
}

inline double total_pressure(const Side& s, double bn) { return s.p + (bn * bn + dot(s.b, s.b)) / 2; }

/// The state * behind a fast wave of speed `fast`, in which u is that of the contact.
inline Side behind_fast_wave(const Side& s, double bn, double fast, double contact, double total) {
  const double inflow = s.rho * (fast - s.u);
  const double gap = inflow * (fast - contact) - bn * bn;
  // Where the fast wave and the Alfvén wave coincide, the formulae are 0 / 0, and v and b do not jump.
  const bool coincide = std::abs(gap) < 1e-8 * std::abs(total);
  const double scale = coincide ? 0 : (contact - s.u) / gap;
  return {inflow / (fast - contact), contact, 0, s.v - bn * scale * s.b, (1 + inflow * scale) * s.b};
}

/// `bn` is the field across the face, which both sides share.
inline FaceFlux hlld(const Side& l, const Side& r, double bn, double gamma) {
  const double c =
      std::max(fast_speed(l.rho, l.p, bn, dot(l.b, l.b), gamma), fast_speed(r.rho, r.p, bn, dot(r.b, r.b), gamma));
  const double fast_l = std::min(l.u, r.u) - c, fast_r = std::max(l.u, r.u) + c;
  const double inflow_l = l.rho * (fast_l - l.u), inflow_r = r.rho * (fast_r - r.u);
  const double total_l = total_pressure(l, bn), total_r = total_pressure(r, bn);
  const double contact = (inflow_r * r.u - inflow_l * l.u - (total_r - total_l)) / (inflow_r - inflow_l);
  const double total1 = (total_l + total_r + inflow_l * (contact - l.u) + inflow_r * (contact - r.u)) / 2;

  // The states * are numbered 1, and the states ** are numbered 2.
  const Side l1 = behind_fast_wave(l, bn, fast_l, contact, total1);
  const Side r1 = behind_fast_wave(r, bn, fast_r, contact, total1);
  const double root_l = std::sqrt(l1.rho), root_r = std::sqrt(r1.rho), mean = 1 / (root_l + root_r);
  const double sign = std::copysign(1.0, bn);
  const Tangent v2 = mean * (root_l * l1.v + root_r * r1.v + sign * (r1.b - l1.b));
  const Tangent b2 = mean * (root_l * r1.b + root_r * l1.b + sign * root_l * root_r * (r1.v - l1.v));

  // The flux is that of the side upwind of the contact, plus the jumps of those of its waves that cross the face.
  const bool left = contact >= 0;
  const double rho0 = left ? l.rho : r.rho, u = left ? l.u : r.u, p = left ? l.p : r.p;
  const double total = left ? total_l : total_r, fast = left ? fast_l : fast_r;
  const double rho1 = left ? l1.rho : r1.rho, root = left ? -root_l : root_r;
  const Tangent v = choose(left, l.v, r.v), b = choose(left, l.b, r.b);
  const Tangent v1 = choose(left, l1.v, r1.v), b1 = choose(left, l1.b, r1.b);

  const double work = u * bn + dot(v, b), work1 = contact * bn + dot(v1, b1);
  const double e = p * (1 / (gamma - 1)) + rho0 * (u * u + dot(v, v)) / 2 + (total - p);
  const double e1 = ((fast - u) * e - total * u + total1 * contact + bn * (work - work1)) / (fast - contact);
  const double e2 = e1 + root * sign * (dot(v1, b1) - dot(v2, b2));
  const double alfven = contact + std::abs(bn) / root;
  const double s1 = left == (fast < 0) ? fast : 0, s2 = left == (alfven < 0) ? alfven : 0;
  return {rho0 * u + s1 * (rho1 - rho0), rho0 * u * u + total - bn * bn + s1 * (rho1 * contact - rho0 * u),
          (e + total) * u - bn * work + s1 * (e1 - e) + s2 * (e2 - e1),
          rho0 * u * v - bn * b + s1 * (rho1 * v1 - rho0 * v) + s2 * rho1 * (v2 - v1),
          u * b - bn * v + s1 * (b1 - b) + s2 * (b2 - b1)};
}

}  // namespace mhd
