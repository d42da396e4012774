# For rattler-build. tools/conda/check builds it, and runs the tutorial in a fresh environment.
context:
  version: 1.1.0

package:
  name: amrcc
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script: build.sh

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
  host:
    - clangdev ${{ clang }}.*
    - llvmdev ${{ clang }}.*
    - cli11
    - fmt
    - font-ttf-dejavu
    - hdf5 * nompi*
    # conda-forge has stb_truetype only as a part of this.
    - imgui
    - libnetcdf * nompi*
    - libpng
    - nlohmann_json
    - openmpi
    - pybind11
    - python
    - tomlplusplus
    - utfcpp
    - zlib
  run:
    # Users compile their kernels, and link their programs.
    - ${{ compiler('cxx') }}
    - clang-${{ clang }}
    - libclang-cpp${{ clang }}.1
    - libllvm${{ clang }}
    - cmake >=3.25
    - libgomp
    - make
    - pkg-config
    - tomlplusplus
    - zlib
    - python
    - numpy >=1.23
    - h5py
    - matplotlib-base
    - xarray
  ignore_run_exports:
    from_package:
      - imgui

tests:
  - python:
      imports: [amrcc, amr_snapshot]
  - script:
      - test "$(amrcc --version)" = "amrcc ${{ version }}"

about:
  license: MIT
  license_file: LICENSE
  summary: Turns plain C++ point functions into kernels on a block-adaptive mesh
