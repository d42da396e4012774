// The exchange of light between grey, diffuse facets.
//
// Each facet casts the same number of rays once, and keeps the number of the facet that each one hits. What arrives at
// it is then the mean of what leaves those, so memory and time grow with the number of facets. Such view factors are
// reciprocal only on average, so each round scales what all facets gather to what all have sent, and no energy is lost.
#pragma once

#include <cstdint>

#include <amr/amr.hpp>

#include "les/radiation/facets.hpp"
#include "les/radiation/sky.hpp"

namespace les {

template <class T>
using FacetField = amr::Field<T, 2>;

/// Between the facets and all that is outside them, in W.
struct Exchange {
  double short_in = 0;
  double short_out = 0;
  double long_in = 0;
  double long_out = 0;
  double absorbed_in_streets = 0;  ///< of the short waves, by all but roofs
  double out_of_streets = 0;
};

class Radiosity {
 public:
  Radiosity(Facets cut, int rays);

  /// It starts from `leaving`, and repeats the reflections until that changes by less than a millionth of the light.
  /// A rough solution stops at a thousandth, and finds the shadows with fewer rays.
  Exchange solve(const Sun& sun, const Sunlight& sunlight, double long_wave, const Materials& materials,
                 bool is_rough = false);

  Facets facets;
  amr::Mesh<3> mesh;
  FacetField<Place> places{mesh.surface(), "places"};
  FacetField<double> skin{mesh.surface(), "skin"};  ///< the temperature at which a facet shines
  FacetField<Light> arriving{mesh.surface(), "arriving"};
  FacetField<Light> leaving{mesh.surface(), "leaving"};
  FacetField<Light> escapes{mesh.surface(), "escapes"};  ///< the view factors of the sky and of the land beyond
  amr::Field<std::int32_t, 3> seen{mesh, "seen"};

 private:
  FacetField<double> areas_{mesh.surface(), "areas"};
  FacetField<double> lit_{mesh.surface(), "lit"};
  FacetField<Light> gathered_{mesh.surface(), "gathered"};
  int rays_;
};

}  // namespace les
