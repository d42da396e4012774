// Times two contestants in turn, so that whatever disturbs the machine disturbs both.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Does some work, and returns how many cells it updated.
using Contestant = std::function<double()>;

/// One thread, and all of them.
std::vector<int> thread_counts();

double seconds_of(const std::function<void()>& work);

double median(std::vector<double> values);

/// In cells a second.
double median_speed(int rounds, const Contestant& contestant);

/// Of several tunings of a flat loop, the fastest.
Contestant fastest(const std::vector<Contestant>& tunings);
std::size_t fastest_index(const std::vector<Contestant>& tunings);

struct Outcome {
  std::array<double, 3> shares;  ///< the quartiles of the product's speed per cell, over the flat loop's
  double flat_speed;             ///< in cells a second
};

/// `before_round` is not timed.
Outcome alternate(int rounds, const Contestant& product, const Contestant& flat,
                  const std::function<void()>& before_round = {});

/// Prints the outcome of `alternate`. `rival` names what stands in for the flat loop.
void race(const std::string& title, double target, int rounds, const Contestant& product, const Contestant& flat,
          const std::string& rival = "flat", const std::function<void()>& before_round = {});

/// Ends the program unless the contestants computed the same.
void require_agreement(bool agree, const std::string& title);

}  // namespace bench
