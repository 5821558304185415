"""Time `nightjar value` on generated logs, and hold its answer to sqlite3's: measure.py NIGHTJAR ROWS"""

import json
import os
import pty
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RESULTS = 500
GROUPING = "SELECT result, count(DISTINCT substr(time, 1, 10)), count(DISTINCT user), count(*) FROM log GROUP BY 1"


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mebibytes: float
    output: str
    terminal: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.mebibytes:.0f} MiB"


def measure(*command: str | Path) -> Cost:
    """Standard error is a terminal, so that drawing the progress bar is part of the cost."""
    screen, terminal = pty.openpty()
    with tempfile.TemporaryFile("w+") as output:
        started = time.monotonic()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=terminal)
        os.close(terminal)
        shown = b""
        try:
            while piece := os.read(screen, 65536):
                shown += piece
        except OSError:  # Linux reports the terminal's end this way.
            pass
        os.close(screen)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        if status != 0:
            sys.exit(f"{command[0]} failed: {shown.decode()[-500:]}")
        output.seek(0)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read(), shown.decode())


def write_log(path: Path, form: str, rows: int) -> float:
    """Returns its size in MB."""
    with path.open("w") as log:
        script = Path(__file__).with_name("logs.awk")
        subprocess.run(["awk", "-v", f"form={form}", "-v", f"rows={rows}", "-f", script], stdout=log, check=True)
    return path.stat().st_size / 1e6


def use_in(ranking: str) -> set[str]:
    """Spelt like sqlite3's rows."""
    jobs = [job for job in json.loads(ranking)["jobs"] if job["queries"]]
    return {f"ads.{job['name']}|{job['days']}|{job['users']}|{job['queries']}" for job in jobs}


def main(nightjar: str, rows: int, scratch: Path) -> None:
    project, table, server = scratch / "project", scratch / "log.csv", scratch / "postgres.log"
    project.mkdir()
    (project / "nightjar.toml").write_text(f'[project]\ntimezone = "UTC"\n[value]\nlogs = ["{table}"]\n')
    for number in range(RESULTS):
        (project / f"report_{number}.sql").write_text(f"INSERT INTO ads.report_{number} SELECT * FROM raw.events;")
    rank: list[str | Path] = [nightjar, "value", project, "--date", "2026-03-31", "--json"]

    size = write_log(table, "csv", rows)
    ours = measure(*rank, "--log", table)
    stored = measure(*rank)
    again = measure(*rank)
    peer = measure("sqlite3", ":memory:", f".import --csv {table} log", GROUPING)
    if any(use_in(cost.output) != set(peer.output.split()) for cost in (ours, stored, again)):
        sys.exit("nightjar and sqlite3 disagree")
    print(f"value: {rows:,} CSV rows, {size:.0f} MB; the answers agree")
    print(f"  sqlite3, in memory    {peer}")
    for title, cost in (("value --log", ours), ("value, storing", stored), ("value, from the store", again)):
        ratios = f"{peer.seconds / cost.seconds:.1f}x as fast ({peer.cpu_seconds / cost.cpu_seconds:.1f}x by CPU)"
        print(f"  {title:21} {cost}: {ratios}")
    print(f"  the progress bar was drawn {ours.terminal.count('%')} times")

    statements = max(rows // 20, 1)
    size = write_log(server, "postgres", statements)
    ours = measure(*rank, "--log", server)
    if sum(job["queries"] for job in json.loads(ours.output)["jobs"]) != statements:
        sys.exit("statements of the PostgreSQL log went missing")
    print(f"value: a PostgreSQL log of {statements:,} different statements, {size:.0f} MB")
    print(f"  value --log           {ours}: {size / ours.seconds:.0f} MB/s ({size / ours.cpu_seconds:.0f} by CPU)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], int(sys.argv[2]), Path(folder))
