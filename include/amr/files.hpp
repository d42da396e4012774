// Files: checkpoints, snapshots, NetCDF, tables and pictures.
#pragma once

#include <amr/files/checkpoint.hpp>
#include <amr/files/csv_log.hpp>
#include <amr/files/netcdf.hpp>
#include <amr/files/own_files.hpp>
#include <amr/files/slice.hpp>
#include <amr/files/snapshots.hpp>
#include <amr/files/stop_signals.hpp>
