"""What the stress run drives: two sshds on loopback, and Nightjar's programs under a clock that can skip a day."""
import contextlib
import datetime
import getpass
import json
import os
import pathlib
import signal
import socket
import subprocess
import time

DAY = 86400
PATIENCE = 90


class Failure(Exception):
    pass


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE} s for {what}")
        time.sleep(0.02)
    return value


def children_of(pid):
    with contextlib.suppress(OSError):
        return [int(child) for child in pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return []


def end(process):
    process.send_signal(signal.SIGCONT)
    process.terminate()
    try:
        return process.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()


class Host:
    def __init__(self, folder):
        self.folder, self.name, self.spool = folder, folder.name, folder / "spool"
        folder.mkdir()
        for key in "host_key", "identity":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} " + (folder / "host_key.pub").read_text())
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host_key\n"
            f"AuthorizedKeysFile {folder}/identity.pub\nPidFile none\nStrictModes no\nUsePAM no\n"
            f"AuthenticationMethods publickey\nSetEnv HOME={folder}\n")
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        log = folder / "sshd.log"
        self.sshd = subprocess.Popen(["/usr/sbin/sshd", "-D", "-E", log, "-f", folder / "sshd_config"])
        wait_for("sshd", lambda: log.exists() and "listening" in log.read_text())

    def settings(self):
        return (f"[hosts.{self.name}]\naddress = '127.0.0.1'\nport = {self.port}\nuser = '{getpass.getuser()}'\n"
                f"identity = '{self.folder}/identity'\nknown_hosts = '{self.folder}/known_hosts'\n"
                f"spool = '{self.spool}'\nslots = 3\n")

    def cut_connections(self):
        for monitor in children_of(self.sshd.pid):
            # For any user but root, a second sshd below it holds the socket.
            below = children_of(monitor) if os.geteuid() != 0 else []
            for pid in *below, monitor:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

    def process_count(self):
        """Of its supervisors and attempts, also those that have lost their parent."""
        count = 0
        for environment in pathlib.Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                count += f"HOME={self.folder}".encode() in environment.read_bytes().split(b"\0")
        return count

    def spooled(self):
        """Each file, link and folder, with its status."""
        for folder, folders, files in os.walk(self.spool):
            for name in folders + files:
                with contextlib.suppress(FileNotFoundError):
                    yield os.path.join(folder, name), os.lstat(os.path.join(folder, name))

    def age_spool_by_a_day(self):
        for path, status in self.spooled():
            with contextlib.suppress(FileNotFoundError):
                os.utime(path, (status.st_atime, status.st_mtime - DAY), follow_symlinks=False)


class Programs:
    """Only their calendar is shifted, by libfaketime. Timeouts run at their real pace."""

    def __init__(self, build, folder):
        self.bin, self.folder, self.project = build / "bin", folder, folder / "project"
        self.environment = os.environ | {
            "LD_PRELOAD": str(next(pathlib.Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
            "FAKETIME_TIMESTAMP_FILE": str(folder / "clock"), "FAKETIME_NO_CACHE": "1", "NO_FAKE_STAT": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0", "TZ": "UTC",
            "HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        # Two in the morning, half an hour after the schedule's start.
        self.shift = 2 * 3600 - int(time.time()) % DAY
        self.write_clock()
        self.serve = self.window = None

    def write_clock(self):
        (self.folder / "clock.new").write_text(f"{self.shift:+}\n")
        (self.folder / "clock.new").replace(self.folder / "clock")

    def skip_a_day(self):
        self.shift += DAY
        self.write_clock()

    def next_date(self):
        """The business date that is due once a day has been skipped."""
        return str(datetime.datetime.fromtimestamp(time.time() + self.shift, datetime.timezone.utc).date())

    def start(self, program, *arguments):
        with (self.folder / f"{program}.log").open("w") as log:
            return subprocess.Popen([self.bin / program, *arguments], env=self.environment, stdin=subprocess.DEVNULL,
                                    stdout=log, stderr=log)

    def start_serve(self):
        self.serve = self.start("nightjar", "serve", self.project)
        wait_for("serve", lambda: "This is the controller" in (self.folder / "nightjar.log").read_text())

    def kill_serve(self):
        # Or the window would take its place for good.
        self.window.send_signal(signal.SIGSTOP)
        self.serve.kill()
        self.serve.wait()
        for left_by_libfaketime in f"faketime_shm_{self.serve.pid}", f"sem.faketime_sem_{self.serve.pid}":
            pathlib.Path("/dev/shm", left_by_libfaketime).unlink(missing_ok=True)

    def restart_serve(self):
        self.start_serve()
        self.window.send_signal(signal.SIGCONT)

    def open_window(self):
        self.window = self.start("nightjar-desktop", self.project)
        search = "search", "--sync", "--all", "--onlyvisible", "--pid", str(self.window.pid), "--name", "."
        subprocess.run(["xdotool", *search, "windowfocus"], check=True, timeout=PATIENCE, stdout=subprocess.DEVNULL)

    def show_next_date_on_page(self, number):
        subprocess.run(["xdotool", "key", "alt+Right", f"ctrl+{number}"], check=True, timeout=PATIENCE)

    def ask(self, command, date, *arguments):
        call = [self.bin / "nightjar", command, self.project, *arguments, "--date", date, "--json"]
        done = subprocess.run(call, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=PATIENCE)
        if not done.stdout:
            raise Failure(f"nightjar {command} ended with {done.returncode}: {done.stderr}")
        return json.loads(done.stdout)

    def end_all(self):
        return [end(process) for process in (self.window, self.serve) if process]
