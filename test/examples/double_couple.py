"""The velocity around a double couple in an unbounded solid: Aki and Richards, equation 4.29 and box 4.4."""

from math import cos, dist, exp, pi, radians, sin, sqrt


def moment_tensor(source):
    strike, dip, rake = (radians(source[key]) for key in ("strike", "dip", "rake"))
    xx = -(sin(dip) * cos(rake) * sin(2 * strike) + sin(2 * dip) * sin(rake) * sin(strike) ** 2)
    xy = sin(dip) * cos(rake) * cos(2 * strike) + sin(2 * dip) * sin(rake) * sin(2 * strike) / 2
    xz = -(cos(dip) * cos(rake) * cos(strike) + cos(2 * dip) * sin(rake) * sin(strike))
    yy = sin(dip) * cos(rake) * sin(2 * strike) - sin(2 * dip) * sin(rake) * cos(strike) ** 2
    yz = -(cos(dip) * cos(rake) * sin(strike) - cos(2 * dip) * sin(rake) * cos(strike))
    zz = sin(2 * dip) * sin(rake)
    return [[source["moment"] * part for part in row] for row in ((xx, xy, xz), (xy, yy, yz), (xz, yz, zz))]


def moment_rate(source, time):
    """Gaussian, or Küpper's."""
    duration = source["duration"]
    share = (time - source["start"]) / duration
    if source["time_function"] == "gaussian":
        sigma = duration / 6
        return exp(-(((share - 0.5) * duration / sigma) ** 2) / 2) / (sigma * sqrt(2 * pi))
    if not 0 < share < 1:
        return 0
    return 3 * pi / (4 * duration) * sin(pi * share) ** 3


def triangle_moment(source, time):
    share = min(max((time - source["start"]) / source["duration"], 0), 1)
    return 2 * share ** 2 if share < 0.5 else 1 - 2 * (1 - share) ** 2


def velocity(source, rock, position, time, history=moment_rate):
    """With the moment itself as `history`, it gives the displacement."""
    vp, vs = rock["vp"], rock["vs"]
    r = dist(position, source["position"])
    ray = [(a - b) / r for a, b in zip(position, source["position"])]
    pull = [sum(m * g for m, g in zip(row, ray)) for row in moment_tensor(source)]
    along = sum(m * g for m, g in zip(pull, ray))

    def rate(delay):
        return history(source, time - delay)

    def jerk(delay):
        return (rate(delay - 1e-5) - rate(delay + 1e-5)) / 2e-5

    width = (r / vs - r / vp) / 200
    near = width * sum(delay * rate(delay) for delay in (r / vp + (k + 0.5) * width for k in range(200)))
    return [
        ((15 * g * along - 6 * m) * near / r ** 4
         + (6 * g * along - 2 * m) * rate(r / vp) / (vp * r) ** 2
         - (6 * g * along - 3 * m) * rate(r / vs) / (vs * r) ** 2
         + g * along * jerk(r / vp) / (vp ** 3 * r)
         - (g * along - m) * jerk(r / vs) / (vs ** 3 * r)) / (4 * pi * rock["density"])
        for g, m in zip(ray, pull)
    ]
