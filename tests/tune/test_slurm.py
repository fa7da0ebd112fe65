"""scripts/slurm against a real Slurm."""

import shutil
import signal
import subprocess
import sys
import unittest

import cluster
from ikbench_testing import IKBENCH, SOURCE
from run_testing import PLUGIN, UNTIMED, RunTest

SCRIPT = SOURCE / "scripts/slurm"
OUT = "the 'run' $HOME 100%j"


class SlurmTest(RunTest):
    @classmethod
    def setUpClass(cls):
        cls.cluster = cluster.Cluster()
        cls.addClassCleanup(cls.cluster.close)
        cls.cluster.start()

    def slurm(self, *words, status=0, script=SCRIPT, env=None):
        done = subprocess.run(
            [script, *map(str, words)],
            cwd=self.folder,
            env={**self.cluster.env, **(env or {})},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def states(self):
        return [line.split()[-1] for line in self.slurm("status", OUT).splitlines()]

    def wait_for(self, *states):
        self.cluster.wait_until(lambda: self.states() == list(states))

    def test_the_daemons_listen_on_loopback_only(self):
        self.assertEqual([each.is_loopback for each in self.cluster.listeners()], [True, True])

    def test_a_sweep_with_a_killed_task_merges_to_the_figures_of_a_local_run(self):
        sweep = ["arm.yaml", "--count", "90", "--solver", "lm:lambda=0.01..1:log3,restarts=0/5"]
        sweep += ["--solver", "faulty:fault=gate,at=45", *PLUGIN, *UNTIMED, "--timeout", "600s"]
        gate = self.folder / "gate"
        submitted = self.slurm(
            *["submit", "--out", OUT, "--shards", 3, "--sbatch", "--comment=kept", "--", *sweep],
            env={"FAULTY_GATE": str(gate)},
        )
        array = submitted.split()[1].rstrip(":")
        self.cluster.wait_until(gate.exists)
        self.wait_for("done", "running", "done", "queued")
        self.assertIn("nothing to resubmit", self.slurm("resubmit", OUT))

        self.cluster.run("scancel", "--full", "--signal=KILL", f"{array}_1")
        self.wait_for("done", "failed", "done", "failed")
        (merge_log,) = (self.folder / OUT / "logs").glob("merge-*.log")
        self.assertIn("Shards to resubmit: 1\n", merge_log.read_text())

        resubmitted = self.slurm("resubmit", OUT)
        self.assertIn(": shards 1\n", resubmitted)
        again = resubmitted.split()[1].rstrip(":")
        self.assertEqual(self.cluster.run("squeue", "-h", "-tall", "-j", again, "-o%k"), "kept")
        self.wait_for("done", "done", "done", "done")
        logs = sorted(log.name.split("-")[1] for log in (self.folder / OUT).glob("logs/shard-*"))
        self.assertEqual(logs, ["0", "1", "1", "2"])

        self.ikbench("run", *sweep, "--out", "local")
        self.assertEqual(len(self.quality("local")), 7)
        self.assertEqual(self.quality(OUT), self.quality("local"))
        sweeps = "SELECT solver, sweep, sweep_keys FROM variants"
        self.assertEqual(self.query(OUT, sweeps), self.query("local", sweeps))
        self.assertIn("the merge is done", self.slurm("resubmit", OUT))

    def test_a_new_merge_replaces_the_old_and_waits_for_every_shard(self):
        self.addCleanup(self.cluster.drain)
        held = ["--out", OUT, "--shards=2", "--sbatch=--hold", "--no-check"]
        array = self.slurm("submit", *held, "--", "arm.yaml").split()[1].rstrip(":")
        self.cluster.run("scancel", f"{array}_0")
        self.wait_for("failed", "queued", "queued")
        again = self.slurm("resubmit", OUT).split()[1].rstrip(":")
        (waits,) = self.cluster.run("squeue", "-h", "--name=ikbench-merge", "-o%E").splitlines()
        self.assertIn(f"afterany:{array}_", waits)
        self.assertIn(f"afterany:{again}_", waits)

    def test_bad_input_queues_nothing(self):
        self.write("taken/notes.txt", "mine")
        two = ["submit", "--shards", "2", "--out"]
        for words, status, saying in [
            ([*two, "new", "--", "arm.yaml", "--solver", "lm:lamda=1/2"], 2, "'lambda'"),
            ([*two, "new", "--", "arm.yaml", "--out=x"], 2, "--out=x has no place"),
            ([*two, "new", "arm.yaml"], 2, "go after --"),
            ([*two, "taken", "--", "arm.yaml"], 2, "not an empty folder"),
            (["submit", "--shards", "0"], 2, "not '0'"),
            ([*two, "new", "--sbatch", "--partition=none", "--", "arm.yaml"], 1, "partition"),
            (["resubmit", "taken"], 2, "holds nothing"),
        ]:
            with self.subTest(words):
                self.assertIn(saying, self.slurm(*words, status=status))
                self.assertEqual(list(self.folder.glob("new/*")), [])
                self.assertEqual(self.cluster.jobs(), [])

    def test_finds_the_program_beside_itself(self):
        self.addCleanup(self.cluster.drain)
        script = self.write("bin/ikbench-slurm", "")
        shutil.copy(SCRIPT, script)
        script.with_name("ikbench").symlink_to(IKBENCH)
        words = ["submit", "--out", OUT, "--shards", 1, "--sbatch", "--hold", "--", "arm.yaml"]
        self.assertIn("no program", self.slurm(*words, status=2, env={"IKBENCH": "./none"}))
        self.slurm(*words, script=script, env={"IKBENCH": ""})
        self.assertIn("/bin/ikbench' run", (self.folder / OUT / "slurm/shard.sh").read_text())


if __name__ == "__main__":
    cluster.isolate()
    if reason := cluster.missing():
        sys.exit(f"cannot start Slurm: {reason}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    try:
        unittest.main()
    finally:
        SlurmTest.doClassCleanups()
