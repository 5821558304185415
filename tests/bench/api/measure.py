"""wrk against a cached result and against the bare library; then a chain of jobs alone, under wrk, and beside a hog."""
import contextlib
import datetime
import itertools
import math
import os
import pathlib
import re
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request

BUILD = pathlib.Path(sys.argv[1])
SECONDS, JOBS, ROUNDS = map(int, sys.argv[2:5])
NIGHTJAR = BUILD / "bin/nightjar"
CONNECTIONS = 16
DATES = (str(datetime.date(2024, 1, 1) + datetime.timedelta(days)) for days in itertools.count())
# Spins until it has had its share of a core, and sleeps while it is ahead.
HOG = """
import sys, time
began, used = time.monotonic(), time.process_time()
while True:
    if time.process_time() - used > float(sys.argv[1]) * (time.monotonic() - began):
        time.sleep(0.001)
"""


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def cpu_seconds(*processes):
    fields = [pathlib.Path(f"/proc/{each.pid}/stat").read_text().rsplit(")")[-1].split() for each in processes]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        if time.monotonic() > deadline:
            sys.exit("nightjar serve did not get on")
        time.sleep(0.05)
    return value


def make_project(folder):
    (folder / "project").mkdir()
    with contextlib.closing(sqlite3.connect(folder / "warehouse.db")) as warehouse, warehouse:
        warehouse.execute("CREATE TABLE dau (day, game, players)")
        warehouse.executemany("INSERT INTO dau VALUES (?, 'chess', ?)", [(next(DATES), 997 * n) for n in range(50)])
    settings = f"""
[hosts.here]
slots = 2
[results.dau]
database = 'sqlite:{folder}/warehouse.db'
query = 'SELECT * FROM dau WHERE game = :game'
parameters.game = 'text'
"""
    for job in range(JOBS):
        settings += f"[jobs.j{job}]\ncommand = 'date +%s%N >>{folder}/ledger; date +%s%N >>{folder}/ledger'\n"
        settings += f"after = ['j{job - 1}']\n" if job else ""
    (folder / "project/nightjar.toml").write_text(settings)


def wrk(url, key, seconds):
    return "wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--latency", "-H", f"Authorization: Bearer {key}", url


def rate_in(report):
    if "Non-2xx" in report:
        sys.exit("some requests were refused:\n" + report)
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1]), re.search(r"99%\s+(\S+)", report)[1]


def fetch(url, key, method="GET"):
    request = urllib.request.Request(url, method=method, headers={"Authorization": f"Bearer {key}"})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()


def compare_rates(url, key):
    body = fetch(url, key)
    with running(BUILD / "tests/bin/bench_bare_server", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bare:
        bare.stdin.write(body)
        bare.stdin.close()
        urls = {"nightjar": url, "bare cpp-httplib": re.sub(r":\d+", ":" + bare.stdout.readline().strip(), url, 1)}
        rates = {name: [] for name in urls}
        for _, name in itertools.product(range(ROUNDS), urls):
            rates[name].append(rate_in(subprocess.check_output(wrk(urls[name], key, SECONDS), text=True)))
    print(f"a cached result of {len(body)} bytes, {CONNECTIONS} connections, median of {ROUNDS} rounds")
    medians = {name: statistics.median_low(each) for name, each in rates.items()}
    for name, (rate, tail) in medians.items():
        print(f"  {name:18} {rate:8,.0f} requests/s, 99% within {tail}")
    print(f"  ratio {medians['nightjar'][0] / medians['bare cpp-httplib'][0]:.2f}")


def run_chain(folder, base, key, processes):
    """Returns the gaps between the jobs in ms, the run's length, and the CPU seconds that the processes took."""
    ledger = folder / "ledger"
    ledger.write_text("")
    date = next(DATES)
    fetch(f"{base}/v1/runs/{date}/trigger", key, "POST")
    wait_for(ledger.read_text)
    began, used = time.monotonic(), cpu_seconds(*processes)
    wait_for(lambda: ledger.read_text().count("\n") == 2 * JOBS)
    length, used = time.monotonic() - began, cpu_seconds(*processes) - used
    wait_for(lambda: '"succeeded"' in fetch(f"{base}/v1/runs?limit=1", key))
    moments = list(map(int, ledger.read_text().split()))
    return [(start - end) / 1e6 for end, start in zip(moments[1::2], moments[2::2])], length, used


def compare_hand_offs(folder, base, url, key, serve):
    gaps = {"alone": [], "under wrk": [], "beside a CPU hog": []}
    cores = {name: [] for name in gaps}
    rates = []

    def measure(name, others, own_seconds):
        found, length, used = run_chain(folder, base, key, [serve, *others])
        gaps[name] += found
        cores[name].append(max(0, used - own_seconds) / length if others else 0)
        return used

    for _ in range(ROUNDS):
        # What the controller takes for the chain itself is no part of either load.
        own = measure("alone", [], 0)
        with running(*wrk(url, key, 600), stdout=subprocess.PIPE) as load:
            measure("under wrk", [load], own)
            load.send_signal(signal.SIGINT)
            rates.append(rate_in(load.communicate()[0])[0])
        share = cores["under wrk"][-1]
        count = max(1, math.ceil(share))
        with contextlib.ExitStack() as stack:
            hogs = [stack.enter_context(running(sys.executable, "-c", HOG, str(share / count))) for _ in range(count)]
            measure("beside a CPU hog", hogs, own)
    print(f"hand-offs in a chain of {JOBS} local jobs, {ROUNDS} rounds; wrk got {statistics.median(rates):,.0f} requests/s")
    for name, found in gaps.items():
        print(f"  {name:18} median {statistics.median(found):6.2f} ms, mean {statistics.mean(found):6.2f} ms,"
              f" 95% within {statistics.quantiles(found, n=20)[-1]:6.2f} ms;"
              f" the load took {statistics.mean(cores[name]):.2f} cores")
    print(f"  ratio of the means, wrk to hog "
          f"{statistics.mean(gaps['under wrk']) / statistics.mean(gaps['beside a CPU hog']):.2f}")


def main(folder):
    make_project(folder)
    project, log = folder / "project", folder / "serve.log"
    create = [NIGHTJAR, "keys", "create", project, "bench", "--role", "operator", "--rate", "100000000"]
    key = subprocess.check_output(create, text=True, stderr=subprocess.DEVNULL).strip()
    with log.open("w") as messages:
        with running(NIGHTJAR, "serve", project, "--listen", "0", stdin=subprocess.DEVNULL, stderr=messages) as serve:
            base = wait_for(lambda: re.search(r"http://\S+(?=\n)", log.read_text()))[0]
            url = base + "/v1/results/dau?game=chess"
            compare_rates(url, key)
            compare_hand_offs(folder, base, url, key, serve)


with tempfile.TemporaryDirectory() as scratch:
    main(pathlib.Path(scratch))
