#!/usr/bin/env python3
"""Write a project of COUNT SQL jobs, each reading up to four earlier tables and a tenth of them one hub table."""

import random
import sys
from pathlib import Path

JOBS_PER_FOLDER = 200


def script(job: int, sources: list[str]) -> str:
    joins = "".join(f"    LEFT JOIN {table} j{at} USING (day, player)\n" for at, table in enumerate(sources[1:]))
    return f"""\
-- Rebuilds one day of mart.t{job}; safe to run twice.
CREATE TABLE IF NOT EXISTS mart.t{job} (day date NOT NULL, player bigint NOT NULL, total numeric(18, 2));
DELETE FROM mart.t{job} WHERE day = '${{date}}';
INSERT INTO mart.t{job} (day, player, total)
WITH base AS (
    SELECT day, player, first.total
    FROM {sources[0]} first
{joins}    WHERE day = '${{date}}' AND player NOT IN (SELECT player FROM raw.testers)
)
SELECT day, player, coalesce(sum(total), 0) FROM base GROUP BY day, player;
"""


def main(folder: Path, count: int) -> None:
    dice = random.Random(1)
    settings = ['[project]\ndialect = "postgres"\n\n[jobs."area0/**"]\nretries = 1\n']
    for job in range(count):
        earlier = {max(0, job - dice.randint(1, 300)) for _ in range(dice.randint(1, 4))} if job else set()
        if job % 10 == 9:
            earlier.add(0)
        name = f"area{job // JOBS_PER_FOLDER}/t{job}"
        path = folder / f"{name}.sql"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script(job, [f"mart.t{each}" for each in sorted(earlier)] or ["raw.events"]))
        settings.append(f'[jobs."{name}"]\nestimate = {dice.randint(5, 900)}\n')
    (folder / "nightjar.toml").write_text("\n".join(settings))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
