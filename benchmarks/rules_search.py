"""The build time, query time and accuracy of the `/rules` index."""

import time

from benchmarks.harness import compute_percentile, print_metric
from cogs.shared.rules.commands import find_passages
from cogs.shared.rules.pages import load_passages
from cogs.shared.rules.search import get_index
from tests.support.rules_questions import QUESTION_SET_NAMES, list_misses, load_questions


def measure_milliseconds(function, *arguments):
    start_time = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start_time)


def main():
    print_metric("Reading the pages and building the index", f"{measure_milliseconds(get_index):.0f} ms")
    print_metric("Passages", len(load_passages()))
    durations = []
    for set_name in QUESTION_SET_NAMES:
        questions = load_questions(set_name)
        durations += [measure_milliseconds(find_passages, item["question"], item["game"]) for item in questions]
        for result_count in (1, 3):
            hit_count = len(questions) - len(list_misses(questions, result_count))
            print_metric(f"Answered in the top {result_count}, {set_name}", f"{hit_count} of {len(questions)}")
    for fraction in (0.5, 0.99):
        print_metric(f"Query time, p{100 * fraction:.0f}", f"{compute_percentile(durations, fraction):.1f} ms")


if __name__ == "__main__":
    main()
