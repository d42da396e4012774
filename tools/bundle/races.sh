# shellcheck shell=bash disable=SC2154
# The parts of `run` that measure speed. It sets the variables that they read. Each adds lines to $scratch/results, in
# the form that table.awk describes. A profile waits after every launch, so it comes from a run of its own.

result() { echo "$*" >>"$scratch/results"; }

benchmark() { limited "$here/bin/gpu_benchmarks" ${brief:+"$brief"} "$@"; }

# The rows that a case has finished count even if a later one fails.
race_flat_kernels() {
  local status=0
  benchmark "$@" >"$scratch/lines" || status=1
  sed -n 's/^result //p' "$scratch/lines" | tee -a "$scratch/results"
  return $status
}

# profile COMMAND...: puts its table of kernels in the report.
profile() {
  AMR_PROFILE=1 "$@" 2>"$scratch/profile" || { cat "$scratch/profile" && return 1; }
  sed -n '/^profile  *calls /,/^total /p' "$scratch/profile" >"$scratch/notes"
  [[ -s $scratch/notes ]] || { echo "It printed no profile." && return 1; }
}

measure_copy() {
  race_flat_kernels copy || return
  copy=$(awk '$1 == "copy" { print $2 }' "$scratch/results")
  awk '$1 == "copy" { $2 = sprintf("%.0f", $2); print }' "$scratch/results" >"$scratch/notes"
}

need_copy() { [[ -n ${copy:-} ]] || check "the bandwidth of a copy" measure_copy; }

# race_stencil NAME EDGES...
race_stencil() {
  local edge
  check "$1 against flat kernels" race_flat_kernels "$@"
  for edge in "${@:2}"; do check "profile of $1, blocks of $edge^3" profile benchmark --alone "$1" "$edge"; done
}

part_stencils() {
  need_copy
  race_stencil seven-float 32 16 8
  race_stencil seven-double 32 16 8
  race_stencil box 32
  race_stencil star 32
}

part_dendrite() {
  local name
  for name in uniform-dendrite adaptive-dendrite; do
    check "$name against flat kernels" race_flat_kernels $name
    check "profile of $name" profile benchmark --alone $name
  done
}

# race_cores FIGURE NAME ARGUMENTS...: the summaries' row FIGURE must agree.
# With fewer than 16 threads, the CPU is credited with perfect scaling to 16.
race_cores() {
  local threads each times=()
  threads=$(nproc)
  ((threads <= 16)) || threads=16
  run_example "$gpu" "${@:2}" || return
  OMP_NUM_THREADS=$threads OMP_PLACES=cores OMP_PROC_BIND=spread run_example cpu "${@:2}" || return
  for each in cpu "$gpu"; do
    times+=("$(sed -n 's/^steps .*, in \([0-9.]*\) s$/\1/p' "$scratch/$each")")
    grep "^$1  " "$scratch/$each" >"$scratch/$each.figure"
  done
  same 1e-3 0 "$scratch/cpu.figure" "$scratch/$gpu.figure" || { echo "The devices disagree on the $1." && return 1; }
  result "$2-speed" "$(awk -v cpu="${times[0]}" -v gpu="${times[1]}" -v threads="$threads" 'BEGIN {
    printf "%.4f %s s, against %s s on %d threads", cpu * threads / 16 / (gpu > 0.01 ? gpu : 0.01), gpu, cpu, threads
    if (threads < 16) printf ", scaled to 16"
  }')"
}

# profile_example NAME ARGUMENTS...
profile_example() {
  local shares
  profile run_example "$gpu" "$@" || return
  [[ -n ${copy:-} ]] || { echo "The bandwidth of a copy is unknown." && return 1; }
  shares=$(awk -v copy="$copy" -f "$here/main_kernels.awk" "$scratch/notes") && result "$1-bandwidth" "$shares"
}

part_applications() {
  local les=(les "$here/benchmark.toml") seismic=(seismic)
  if [[ -n $brief ]]; then
    les+=(--set 'mesh.cells=[32,32,16]' --set mesh.block_cells=8 --set time.end=2)
    read -r -a seismic < <(grep '^seismic ' "$here/examples.txt")
  fi
  need_copy
  check "profile of seismic" profile_example "${seismic[@]}"
  check "seismic against the CPU" race_cores "peak speed" "${seismic[@]}"
  check "profile of les" profile_example "${les[@]}"
  check "les against the CPU" race_cores "kinetic energy" "${les[@]}"
}

# figure NAME LINE: from a line of name=number pairs.
figure() { sed -n "s/.* $1=\([^ ]*\).*/\1/p" <<<" $2"; }

# fastest_of COMMAND SETTINGS...: runs it with the words of each, and leaves the fastest in `best` and its line in `line`.
fastest_of() {
  local setting words
  for setting in "${@:2}"; do
    read -r -a words <<<"$setting"
    "$1" "${words[@]}" >"$scratch/line" || return
    grep -E '(^| )ms=-?[0-9]' "$scratch/line" >"$scratch/timed" || { echo "'$setting' gave no time" && return 1; }
    echo "$(figure ms "$(<"$scratch/timed")")|$setting|$(<"$scratch/timed")" >>"$scratch/tried"
  done
  IFS='|' read -r _ best line < <(sort -g "$scratch/tried")
  rm "$scratch/tried"
}

# The peer was not built with the bundle's libraries.
peer() { LD_LIBRARY_PATH=$own_libraries limited "$amrex_peer" "$@"; }

# race_amrex KEY: `ours` and `theirs` list each side's settings. `twin` is the peer's that must give our checksum.
race_amrex() {
  local best line our_best our_line
  rm -f "$scratch/tried"
  fastest_of benchmark "${ours[@]}" || return
  our_best=$best our_line=$line
  if [[ -z $amrex_peer ]]; then
    result "$1" - "there is no AMReX; amrcc takes $(figure ms "$our_line") ms"
    return
  fi
  fastest_of peer "$twin" || return
  [[ $device != GPU || $(figure gpu "$line") == 1 ]] || { echo "'$amrex_peer' was built without CUDA." && return 1; }
  figure checksum "$line" >"$scratch/theirs"
  figure checksum "$our_line" >"$scratch/ours"
  same 1e-9 0 "$scratch/theirs" "$scratch/ours" || { echo "The checksums disagree." && return 1; }
  # The twin is a contestant too.
  echo "$(figure ms "$line")|$twin|$line" >"$scratch/tried"
  fastest_of peer "${theirs[@]}" || return
  result "$1" "$(awk -v ours="$(figure ms "$our_line")" -v theirs="$(figure ms "$line")" \
    'BEGIN { printf "%.4f %s ms, against %s ms", theirs / ours, ours, theirs }')" "('$our_best' and '$best')"
}

part_amrex() {
  local cells=512 blocks=16 warm_up=12 poisson_cells=256 edges=(64 32 128) name size ours theirs twin
  if [[ -n $brief ]]; then cells=64 blocks=4 warm_up=2 poisson_cells=16 edges=(8); fi
  [[ -n $amrex_peer ]] || not_run AMReX "build its side with CUDA, and name that program with --amrex"

  for name in shell regrid; do
    size="case=$name cells=$cells warm_up=$warm_up"
    ours=("$name $cells $warm_up")
    twin="$size blocks=$blocks box=$((cells / 4)) quartic=1"
    theirs=("$size blocks=$blocks box="{$((cells / 4)),$((cells / 2))})
    # A step may also use the mesh that AMReX clusters by itself.
    [[ $name != shell ]] || theirs+=("$size blocking="{$((cells / 32)),$((cells / 16))}" box=$((cells / 2))")
    check "$name" race_amrex $name
    check "profile of $name" profile benchmark $name $cells $warm_up
  done

  cells=$poisson_cells
  size="case=poisson cells=$cells warm_up=$warm_up"
  ours=("${edges[@]/#/poisson $cells $warm_up }")
  twin="$size box=$cells"
  theirs=("$size box="{$((cells / 4)),$((cells / 2))})
  check poisson race_amrex poisson
  check "profile of poisson" profile benchmark poisson $cells $warm_up "${edges[0]}"
}
