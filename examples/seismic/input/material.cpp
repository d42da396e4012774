#include "seismic/input/material.hpp"

#include <fmt/format.h>

namespace seismic {
namespace {

bool resists_squeezing(const Rock& rock) {
  return 3 * rock.p.relaxed > 4 * rock.s.relaxed && 3 * rock.p.unrelaxed > 4 * rock.s.unrelaxed;
}

}  // namespace

Material read_material(const amr::app::RunFile& file, const std::string& table, const Attenuation& attenuation) {
  const std::string vp = table + "vp";
  const std::string vs = table + "vs";
  const auto is_below = [&](const std::string& key, double least) {
    const double value = file.real(key, {-1e300, 1e300});
    return value > 0 && value < least;
  };
  for (const std::string& speed : {vp, vs})
    if (is_below(speed, 15)) file.reject_unit(speed, "m/s, not km/s");
  if (is_below(table + "density", 25)) file.reject_unit(table + "density", "kg/m3, not g/cm3");
  const Material material{file.real(vp, speeds), file.real(vs, speeds), file.real(table + "density", densities),
                          file.real(table + "qp", qualities), file.real(table + "qs", qualities)};
  if (!resists_squeezing(lossless(material)))
    file.reject({vp, vs},
                fmt::format("'{}' = {} is not physical: a positive bulk modulus needs over 1.155 times '{}' = {}", vp,
                            material.vp, vs, material.vs));
  if (!resists_squeezing(attenuation.rock(material)))
    file.reject({table + "qp", table + "qs"},
                fmt::format("'{0}qp' = {1} and '{0}qs' = {2} are not physical: the bulk modulus turns negative at some "
                            "frequencies",
                            table, material.qp, material.qs));
  return material;
}

std::string flaw_of(const Material& material, const Attenuation& attenuation) {
  struct Value {
    const char* name;
    double value;
    amr::app::Range range;
    const char* unit;
  };
  for (const auto& [name, value, range, unit] :
       std::initializer_list<Value>{{"vp", material.vp, speeds, " m/s"},
                                    {"vs", material.vs, speeds, " m/s"},
                                    {"the density", material.density, densities, " kg/m3"},
                                    {"qp", material.qp, qualities, ""},
                                    {"qs", material.qs, qualities, ""}})
    if (!(value >= range.least && value <= range.most))
      return fmt::format("{} is {:.6g}{}, but must be from {:g} to {:g}", name, value, unit, range.least, range.most);
  if (!resists_squeezing(lossless(material)))
    return fmt::format("vp is {:.6g} m/s, but a positive bulk modulus needs over 1.155 times vs, which is {:.6g}",
                       material.vp, material.vs);
  if (!resists_squeezing(attenuation.rock(material)))
    return fmt::format("with qp = {:.6g} and qs = {:.6g}, the bulk modulus turns negative at some frequencies",
                       material.qp, material.qs);
  return {};
}

}  // namespace seismic
