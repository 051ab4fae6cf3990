"""Run the benchmarks named in `python -m benchmarks [NAME…]`, or all. Those that start the bot need Linux."""

import subprocess
import sys

BENCHMARK_NAMES = (
    "british_moves",
    "british_computer",
    "parlamentarium_moves",
    "parlamentarium_computer",
    "all_features",
    "requests_per_move",
    "ballots",
    "load",
    "endurance",
    "browser_demo",
    "automatic_passing",
    "rules_search",
    "play_by_post",
)

if unknown_names := set(sys.argv[1:]).difference(BENCHMARK_NAMES):
    sys.exit(f"There is no benchmark {unknown_names.pop()}. Choose from: {', '.join(BENCHMARK_NAMES)}.")
for name in sys.argv[1:] or BENCHMARK_NAMES:
    print(f"\n== {name}", flush=True)
    # A separate process for each, so that no timing includes collecting another benchmark's garbage.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
