"""Runs scheduled nights back to back with seeded mishaps. Fails if an attempt runs twice, or if anything grows."""
import argparse
import collections
import contextlib
import os
import pathlib
import random
import shutil
import signal
import sys
import tempfile
import time

from rig import Failure, Host, Programs, end, wait_for

LAYERS, WIDTH = 3, 4
JOBS = [f"t{layer}_{place}" for layer in range(LAYERS) for place in range(WIDTH)]
FAILURE_RATE = 0.04
MISHAPS = {"none": 3, "a killed job": 1, "a killed process group": 1, "a cancel": 1, "a cut connection": 3}
SERVE_KILL_RATE = 0.25
# How far each may rise from the second quarter of the nights to the last: a share, and a constant.
# Pools add threads as they need them, and each brings descriptors and about a MiB.
SLACK = {"memory, KiB": (0.05, 1024), "descriptors": (0, 4), "threads": (0, 2), "store, KiB": (0.1, 0),
         "write-ahead log, KiB": (0.25, 0), "spools, files": (0.25, 0), "spools, KiB": (0.25, 0),
         "processes on hosts": (0, 6)}
SETTINGS = """
project = { dialect = 'postgres', timezone = 'UTC' }
runners.sql = 'sh job.sh'
schedule.cron = '30 1 * * *'
retention = { history = '7d', logs = '2d', samples = '2d' }
jobs.'*'.retries = 1
"""


def lines_of(path):
    return path.read_text().splitlines()


class Stress:
    def __init__(self, programs, hosts, seed):
        self.programs, self.hosts, self.dice = programs, hosts, random.Random(seed)
        self.out = programs.folder / "out"
        self.attempts, self.successes = [], []
        self.counts = collections.Counter()
        for folder in self.out, programs.project:
            folder.mkdir()
        for name in "ledger", "successes":
            (self.out / name).touch()
        shutil.copy(pathlib.Path(__file__).with_name("job.sh"), programs.project)
        (programs.project / "nightjar.toml").write_text(
            f"{SETTINGS}vars.out = '{self.out}'\n" + "".join(host.settings() for host in hosts))
        for job in JOBS:
            self.write_script(job)

    def write_script(self, job):
        layer, place = map(int, job[1:].split("_"))
        (self.programs.project / f"{job}.sql").write_text(
            f"INSERT INTO {job} SELECT {self.dice.random()} FROM t{layer - 1}_{place}\n"
            f"JOIN t{layer - 1}_{(place + 1) % WIDTH} USING (id) WHERE day = '${{date}}';\n")

    def strike(self, mishap, date, job, let_go):
        """While that job runs."""
        pid, host = wait_for("the held job", lambda: (self.out / "held").read_text().split())
        if mishap == "a killed job":
            os.kill(int(pid), signal.SIGKILL)
        elif mishap == "a killed process group":
            os.killpg(os.getpgid(int(pid)), signal.SIGKILL)
        elif mishap == "a cancel":
            self.programs.ask("cancel", date, job)
        elif mishap == "a cut connection":
            next(each for each in self.hosts if each.name == host).cut_connections()
        else:
            self.programs.kill_serve()
            let_go()
            self.programs.restart_serve()
        let_go()

    def deal_failures(self, date, spared):
        for job in JOBS:
            if job != spared and self.dice.random() < FAILURE_RATE:
                # Two in a row outlast its retry, and fail the night.
                for attempt in range(1, self.dice.choice([2, 3])):
                    (self.out / f"fail {date} {job} {attempt}").touch()
                    self.counts["a failed attempt"] += 1

    def run_night(self, date, may_kill_serve):
        mishap = self.dice.choices(list(MISHAPS), list(MISHAPS.values()))[0]
        if may_kill_serve and self.dice.random() < SERVE_KILL_RATE:
            mishap = "a killed serve"
        victim = self.dice.choice(JOBS[:WIDTH])
        self.deal_failures(date, victim)
        hold = self.out / f"hold {date} {victim} 1"
        (self.out / "held").write_text("")
        if mishap != "none":
            hold.touch()
            self.counts[mishap] += 1
        self.programs.skip_a_day()
        if mishap != "none":
            self.strike(mishap, date, victim, lambda: hold.unlink(missing_ok=True))

        def ended():
            time.sleep(0.15)
            status = self.programs.ask("status", date)
            return status if status["state"] in ("succeeded", "failed") else None

        status = wait_for(f"the end of {date}, after {mishap}", ended)
        for _ in range(LAYERS):
            if status["state"] == "failed":
                self.counts["a failed night that was run again"] += 1
                status = self.programs.ask("run", date)
        if status["state"] != "succeeded":
            raise Failure(f"{date} has not succeeded after {mishap}: {status}")
        self.attempts += [f"{date} {job['name']} {each['number']}" for job in status["jobs"] for each in job["attempts"]]
        self.successes += [f"{date} {job}" for job in JOBS]

    def check_ledgers(self):
        """What the jobs noted is what the store knew: no attempt more, and none less."""
        for name, wanted in ("ledger", self.attempts), ("successes", self.successes):
            noted, wanted = collections.Counter(lines_of(self.out / name)), collections.Counter(wanted)
            if noted != wanted:
                raise Failure(f"{name}: too many of {list(noted - wanted)}, too few of {list(wanted - noted)}")

    def sample(self):
        figures = {}
        for name, process in ("serve", self.programs.serve), ("window", self.programs.window):
            if process.poll() is not None:
                raise Failure(f"{name} has ended with {process.returncode}")
            status = dict(line.split(":", 1) for line in lines_of(pathlib.Path(f"/proc/{process.pid}/status")))
            figures[name, "memory, KiB"] = int(status["RssAnon"].split()[0])
            figures[name, "descriptors"] = len(os.listdir(f"/proc/{process.pid}/fd"))
            figures[name, "threads"] = int(status["Threads"])
        for measure, file in ("store, KiB", "store.sqlite"), ("write-ahead log, KiB", "store.sqlite-wal"):
            figures["", measure] = (self.programs.project / ".nightjar" / file).stat().st_size // 1024
        sizes = [status.st_blocks / 2 for host in self.hosts for _, status in host.spooled()]
        figures["", "spools, files"], figures["", "spools, KiB"] = len(sizes), int(sum(sizes))
        figures["", "processes on hosts"] = sum(host.process_count() for host in self.hosts)
        return figures

    def run(self, nights):
        """Returns a sample for each night. `serve` is killed only in the first quarter."""
        self.programs.start_serve()
        self.programs.open_window()
        samples = []
        for night in range(nights):
            if night % 3 == 0:
                self.write_script(self.dice.choice(JOBS))
            self.programs.show_next_date_on_page(1 + night % 5)
            self.run_night(self.programs.next_date(), night < nights // 4)
            self.check_ledgers()
            samples.append(self.sample())
            for host in self.hosts:
                host.age_spool_by_a_day()
                # A spool is tidied on connecting, and then by a timer that the skipped days do not move.
                if night % 5 == 0:
                    host.cut_connections()
            if (night + 1) % 10 == 0:
                print(f"night {night + 1}:", *samples[-1].values(), flush=True)
        return samples


def find_growth(samples):
    """Prints the medians of the last three quarters, and returns what has grown from the second to the last."""
    quarter = len(samples) // 4
    print(f"\n{'median of nights':30}", *(f"{f'{start + 1}-{start + quarter}':>9}"
                                          for start in range(quarter, 4 * quarter, quarter)), f"{'most':>9}")
    grown = []
    for key in samples[0]:
        series = [sample[key] for sample in samples]
        medians = [sorted(series[start:start + quarter])[quarter // 2] for start in range(quarter, 4 * quarter, quarter)]
        name = " ".join(key).strip()
        print(f"{name:30}", *(f"{value:9,}" for value in (*medians, max(series))))
        share, constant = SLACK[key[1]]
        if medians[-1] > medians[0] * (1 + share) + constant:
            grown.append(name)
    return grown


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("--nights", type=int, default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(10000))
    call = parser.parse_args()
    if call.nights < 4:
        parser.error("growth is judged by quarters, so give at least 4 nights")
    folder = pathlib.Path(tempfile.mkdtemp(prefix="nightjar-stress-"))
    print(f"seed {call.seed}, in {folder}, which stays if the run fails", flush=True)
    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        hosts = []
        for name in "one", "two":
            hosts.append(Host(folder / name))
            stack.callback(end, hosts[-1].sshd)
        programs = Programs(call.build.resolve(), folder)
        stack.callback(programs.end_all)
        stress = Stress(programs, hosts, call.seed)
        stack.callback(lambda: [hold.unlink() for hold in stress.out.glob("hold *")])
        grown = find_growth(stress.run(call.nights))
        if (statuses := programs.end_all()) != [0, 0]:
            raise Failure(f"on TERM, the window and serve ended with {statuses}")
    print(f"\n{call.nights} nights and {len(stress.attempts)} attempts, each run once, in {time.monotonic() - began:.0f} s")
    for mishap, count in sorted(stress.counts.items()):
        print(f"{count:5} times {mishap}")
    if grown:
        raise Failure("these have grown: " + "; ".join(grown))
    shutil.rmtree(folder)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"FAILED: {failure}")
