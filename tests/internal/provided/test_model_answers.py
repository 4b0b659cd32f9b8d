"""The figures that the model answers quote are true."""

import math
import re
from collections import Counter

import networkx
import pytest

import boggle
import dc
import search
from searchlab.work import questions

from .boards import solved, words_on

ANSWERS = {key: " ".join(entry.answer.split()) for key, entry in questions.originals().items()}


def test_the_figures_in_d4():
    def cost(*puzzle):
        return search.astar_search(dc.DC(*puzzle)).path_cost

    there, back = cost("cat", "hat", "scrabble"), cost("hat", "cat", "scrabble")
    assert f"cat to hat costs {there}, and hat to cat costs {back}" in ANSWERS["D4"]
    there, back = cost("dog", "cat", "frequency"), cost("cat", "dog", "frequency")
    assert f"dog to cat costs {there:.4g}, and cat to dog costs {back:.4g}" in ANSWERS["D4"]


@pytest.mark.parametrize("length", [3, 4])
def test_the_figures_in_d5(length):
    graph = networkx.Graph({w: near for w, near in dc.NEIGHBORS.items() if len(w) == length})
    parts = (graph.subgraph(words).copy() for words in networkx.connected_components(graph))
    farthest = max(networkx.diameter(part, usebounds=True) for part in parts)
    claim = f"{len(graph):,} words of {length} letters, the farthest are {farthest} steps apart"
    pair = re.search(rf"{claim}, as (\w+) and (\w+)", ANSWERS["D5"])
    assert networkx.shortest_path_length(graph, *pair.groups()) == farthest


def test_the_figures_in_b2_and_b3():
    paths = {
        2: solved(2, 1, False)[1],
        3: solved(3, 1, False)[1],
        4: 12_029_640,
    }  # see test_boggle_program.py
    logs = [math.log10(count) for count in paths.values()]
    for (size, count), log in zip(paths.items(), logs):
        clever = "; ".join(f"{solved(size, seed)[1]:,}" for seed in (1, 2, 3))
        assert f"| {size}x{size} | {count:,} | {log:.2f} | {clever} |" in ANSWERS["B2"]
        bound = sum(math.perm(size**2, k) for k in range(1, size**2 + 1))
        assert f"| {size}x{size} | {bound:,} | {count:,} |" in ANSWERS["B3"]
    first, second = logs[1] - logs[0], logs[2] - logs[1]
    predicted = logs[2] + (third := 2 * second - first)
    hours = 20 * 10 ** (predicted - logs[2]) / 3600
    for figure in (
        f"{first:.2f}",
        f"{second:.2f}",
        f"{third:.2f}",
        f"10^{predicted:.1f}",
        f"{hours:.0f} hours",
    ):
        assert figure in ANSWERS["B2"]


def test_the_figures_in_b4():
    boards = [words_on(4, seed) for seed in range(1, 21)]
    words = Counter(len(word) for board in boards for word in board)
    points = {length: count * boggle.POINTS[min(length, 8)] for length, count in words.items()}
    total, short = sum(points.values()), points[3] + points[4]
    for figure in (
        f"hold {total} points",
        f"{short} of them, or {short / total:.0%}",
        f"or more bring {total - short - points[5]}",
        f"only {sum(6 in map(len, board) for board in boards)} boards",
        f"{words[2]} two-letter",
        f"bring {points[5]} points",
    ):
        assert figure in ANSWERS["B4"]
    assert all({3, 4} & set(map(len, board)) for board in boards)
