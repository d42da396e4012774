"""A kill at any moment, or a full disk, leaves a checkpoint from which the run goes on."""

import resource
import shlex
import subprocess
import unittest

from written import MPIRUN, InFolder, command, killed_runs

import amr_snapshot

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


class Faults(InFolder):
    def finish(self, folder):
        """Takes three more steps, and checks that no row or snapshot is repeated or missing."""
        last = int(subprocess.check_output(command(1, "count", 0), cwd=folder)) + 3
        subprocess.check_output(command(1, "count", last), cwd=folder)
        self.assertEqual((folder / "log.csv").read_text().split(), ["step", *map(str, range(1, last + 1))])
        series = amr_snapshot.series(folder / "run.hdf.series")
        self.assertEqual([at for at, _ in series], list(range(3, last + 1, 3)))
        for at, path in series:
            self.assertTrue((amr_snapshot.read_field(path, "u") == at).all())
        names = {"log.csv", "state.h5", "run.hdf.series", *(path.name for _, path in series)}
        self.assertEqual({path.name for path in folder.iterdir()}, names)
        return last - 3

    def test_kill_at_any_moment(self):
        folder = self.new_folder()
        steps, drafts = [], 0
        for step in killed_runs(command(1, "count", 10**9), folder):
            steps.append(step)
            drafts += any(folder.glob("state.h5.*.partial"))
            if len(steps) >= 30 and len(set(steps)) > 3 and drafts >= 3:
                break
        self.assertEqual(steps, sorted(steps))
        self.assertGreater(self.finish(folder), 0)

    def test_limit_on_the_size_of_files(self):
        folder = self.new_folder()
        subprocess.check_output(command(1, "count", 4), cwd=folder)
        for size in (0, 1000, 400_000):
            result = subprocess.run(
                command(1, "count", 9), cwd=folder, capture_output=True, text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, r"\Acannot write '(log.csv|state.h5)': File too large\n\Z")
        self.assertEqual(self.finish(folder), 4)

    def test_full_disk(self):
        if subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode != 0:
            self.skipTest("this user cannot mount a small disk")
        failed = set()
        sizes = [(1, 800), (1, 1300), (1, 1900), (1, 2400), (3, 800), (3, 1300)]
        for ranks, kibibytes in sizes if MPIRUN else sizes[:-2]:
            disk, folder = self.new_folder(), self.new_folder()
            script = f'''mount -t tmpfs -o size={kibibytes}k none "$0" && cd "$0" &&
                         {shlex.join(command(ranks, "count", 99))}; status=$?; cp -r . "$1"; exit $status'''
            result = subprocess.run([*OWN_MOUNTS, "sh", "-c", script, disk, folder], capture_output=True, text=True)
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stderr, r"\Acannot write '.*': No space left on device\n")
            failed.add(result.stderr.split("'")[1][:3])
            self.finish(folder)
        self.assertEqual(failed, {"sta", "run"}, "both a checkpoint and a snapshot must meet a full disk")


if __name__ == "__main__":
    unittest.main()
