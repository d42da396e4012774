# shellcheck shell=bash disable=SC2154
# The parts of `run` that check results. It sets the variables that they read.

# same RELATIVE ABSOLUTE FILE FILE
same() { awk -v relative="$1" -v absolute="$2" -f "$here/same.awk" "$3" "$4"; }

# The bundle is built without HDF5, and nobody sees its pictures.
few_files=(--set output.snapshots=0 --set output.checkpoints=0 --set output.pixels=32 --output "$scratch/output" --overwrite)

# Calls a command with each line of examples.txt, which is a program and its arguments.
for_each_example() {
  local words
  while read -r -u 3 -a words; do "$@" "${words[@]}"; done 3<"$here/examples.txt"
}

# run_example DEVICE NAME ARGUMENTS...: leaves the summary in $scratch/DEVICE, and fails if that names another device.
run_example() {
  AMR_DEVICE=$1 limited "$here/bin/$2" "${@:3}" "${few_files[@]}" >"$scratch/$1" || return
  grep -Eq "^device +$1$" "$scratch/$1" || { echo "$2 did not run on the device '$1'" && return 1; }
}

contract_program() {
  limited "$here/bin/contract_$1" >"$scratch/$gpu" && same 1e-9 0 "$here/contract/$1/expected.txt" "$scratch/$gpu"
}

part_contract() {
  local path
  for path in "$here"/contract/*; do check "${path##*/}" contract_program "${path##*/}"; done
}

# The dendrite is in float, and each device has its own mathematics. The device's name and the clock are left out.
agrees_with_the_cpu() {
  run_example cpu "$@" && run_example "$gpu" "$@" || return
  sed -i '/^device /d; s/, in [0-9.]* s$//' "$scratch/cpu" "$scratch/$gpu"
  same 1e-4 1e-6 "$scratch/cpu" "$scratch/$gpu"
}

check_example() { check "$1" agrees_with_the_cpu "$@"; }

part_examples() { for_each_example check_example; }

# sanitize TOOL PROGRAM ARGUMENTS...: a warning fails too, and so does a sanitizer that never reaches its summary.
sanitize() {
  local status=0
  limited "$sanitizer" --tool "$1" --error-exitcode 1 "$here/bin/$2" "${@:3}" >"$scratch/sanitized" 2>&1 || status=1
  cat "$scratch/sanitized"
  ((status == 0)) && grep -Eq '^=+ (ERROR|RACECHECK) SUMMARY: 0 (errors|hazards)' "$scratch/sanitized"
}

sanitize_example() { check "$1 of $2" sanitize "$@" "${few_files[@]}"; }

sanitize_all() {
  sanitizer=$(PATH=$PATH:/usr/local/cuda/bin command -v "${COMPUTE_SANITIZER:-compute-sanitizer}")
  if [[ -z $sanitizer ]]; then
    not_run "$1" "compute-sanitizer is not installed. Put it on the PATH, or name it in COMPUTE_SANITIZER"
  elif [[ $device != GPU || $gpu == hip ]]; then
    not_run "$1" "compute-sanitizer needs a real GPU of NVIDIA's"
  else
    check "$1 of 7 points" sanitize "$1" gpu_benchmarks --brief --alone seven-float 32 16 8
    check "$1 of 27 points" sanitize "$1" gpu_benchmarks --brief --alone box 32 8
    for_each_example sanitize_example "$1"
  fi
}

part_memcheck() { sanitize_all memcheck; }

part_racecheck() { sanitize_all racecheck; }

# run_tests PROGRAM FILTER: a filter that matches nothing fails.
run_tests() {
  local status=0
  limited "$here/bin/$1" --gtest_brief=1 "--gtest_filter=$2" >"$scratch/tested" 2>&1 || status=1
  cat "$scratch/tested"
  ((status == 0)) && grep -Eq '^\[  PASSED  \] [1-9]' "$scratch/tested"
}

# What the filters leave out tries the numerics at length, and nothing more of the device.
part_tests() {
  check cuda_tests run_tests cuda_tests '*'
  check solver_tests run_tests solver_tests '*OnEveryDevice*'
  check les_tests run_tests les_tests 'OnCuda.*'
  check particle_tests run_tests particle_tests '*'
  check unit_tests run_tests unit_tests '*'
  check property_tests run_tests property_tests '*'
}
