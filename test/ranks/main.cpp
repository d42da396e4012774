// These tests run on seven ranks, and start MPI as a user may.
#include <gtest/gtest.h>
#include <mpi.h>

#include <amr/ranks.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (amr::rank() != 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  const int status = amr::ranks() == 7 ? RUN_ALL_TESTS() : 2;
  MPI_Finalize();
  return status;
}
