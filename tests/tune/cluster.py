"""A real one-node Slurm in a temporary folder, with its own munge key, on loopback only."""

import contextlib
import getpass
import ipaddress
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"
PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "squeue", "scancel", "sinfo"]
ISOLATED = "IKBENCH_TEST_ISOLATED"

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
"""


def isolate():
    """Starts this program again in a network and under a host name of its own, where it may."""
    unshare = ["unshare", "--net", "--uts"]
    if os.environ.get(ISOLATED):
        socket.sethostname("localhost")
        ip = shutil.which("ip", path=SEARCH_PATH)
        subprocess.run([ip, "link", "set", "lo", "up"], check=True)
        # The resolver gives Slurm no IPv4 address while 127.0.0.1 is the only one.
        subprocess.run([ip, "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    elif subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode == 0:
        os.execvpe("unshare", [*unshare, sys.executable, *sys.argv], {**os.environ, ISOLATED: "1"})


def missing():
    """Why there can be no cluster here, or None."""
    absent = [name for name in PROGRAMS if not shutil.which(name, path=SEARCH_PATH)]
    if absent:
        return f"not installed: {', '.join(absent)}"
    # The daemons listen on the address of the host's name.
    if not ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback:
        return "the host's name is no loopback address, and a network namespace is not allowed"
    return None


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class Cluster(contextlib.ExitStack):
    """`env` leads Slurm's commands to it. close() ends its jobs and its daemons."""

    def start(self):
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        self.home.chmod(0o755)
        self.ports = free_ports(2)
        host = socket.gethostname().split(".")[0]
        (self.home / "slurm.conf").write_text(
            CONFIGURATION.format(
                home=self.home, host=host, ports=self.ports, user=getpass.getuser()
            )
        )
        inherited = ("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "SINFO")
        self.env = {
            key: value for key, value in os.environ.items() if not key.startswith(inherited)
        }
        self.env.update(SLURM_CONF=str(self.home / "slurm.conf"), PATH=SEARCH_PATH)
        for name in ["state", "spool"]:
            (self.home / name).mkdir()

        key = self.home / "munge.key"
        key.touch(0o600)
        key.write_bytes(secrets.token_bytes(128))
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        flags = [f"--{flag}={self.home}/munge.{ending}" for flag, ending in files.items()]
        self.daemon("munged", "--foreground", "--origin=127.0.0.1", *flags)
        self.wait_until((self.home / "munge.pid").exists)
        self.daemon("slurmctld", "-D")
        self.wait_until(self.listeners)
        self.daemon("slurmd", "-D", "-N", "node")
        self.wait_until(lambda: self.run("sinfo", "--noheader", "--format=%t") == "idle")
        self.callback(self.drain)

    def daemon(self, *words):
        with (self.home / f"{words[0]}.log").open("w") as log:
            process = subprocess.Popen(
                words, cwd=self.home, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.callback(self.stop, process)

    @staticmethod
    def stop(process):
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(3)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def run(self, *words):
        done = subprocess.run(words, env=self.env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def jobs(self):
        return self.run("squeue", "--noheader", "--format=%F").split()

    def drain(self):
        if jobs := self.jobs():
            self.run("scancel", "--quiet", *jobs)
            self.wait_until(lambda: not self.jobs())

    def listeners(self):
        """The addresses on which the daemons' ports are open."""
        found = []
        for line in Path("/proc/net/tcp").read_text().splitlines()[1:]:
            _, local, _, state, *_ = line.split()
            address, port = (int(part, 16) for part in local.split(":"))
            if state == "0A" and port in self.ports:
                found.append(ipaddress.ip_address(socket.ntohl(address)))
        return found

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline:
                logs = [f"{log.name}:\n{log.read_text()}" for log in self.home.glob("*.log")]
                raise TimeoutError("\n".join(["gave up waiting", *logs]))
            time.sleep(0.1)
