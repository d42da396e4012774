// What most programs need around their kernels: flags, run files, outputs, progress, restart and a refinement
// criterion. Link amrcc::app.
#pragma once

#include <amr/app/mesh_settings.hpp>
#include <amr/app/monitor.hpp>
#include <amr/app/program.hpp>
#include <amr/app/refinement.hpp>
#include <amr/app/run_file.hpp>
#include <amr/app/schedule.hpp>
#include <amr/chain.hpp>
