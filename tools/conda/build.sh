#!/usr/bin/env bash
# The build script of recipe.yaml.
set -euo pipefail

mkdir -p stb
ln -sf "$PREFIX/include/imstb_truetype.h" stb/stb_truetype.h
read -ra arguments <<<"$CMAKE_ARGS"
cmake -S . -B build -G Ninja "${arguments[@]}" -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DAMR_EXAMPLES=OFF \
  -DAMR_PORTABLE=ON -DAMR_CUDA=OFF -DAMR_MPI=ON -DAMR_HDF5=ON -DAMR_NETCDF=ON -DAMR_PYTHON=ON \
  "-DPython3_EXECUTABLE=$PYTHON" "-DAMR_PYTHON_CXX=$PREFIX/bin/$(basename "$CXX")" \
  "-DClang_DIR=$PREFIX/lib/cmake/clang" "-DAMR_STB_INCLUDE_DIR=$PWD/stb" "-DAMR_FONT=$PREFIX/fonts/DejaVuSans.ttf"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
