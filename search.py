"""State-space search, with the API of the AIMA textbook (Russell and Norvig, chapter 3).

Describe your task in a subclass of Problem and hand an instance to one of the searches.
Each returns the goal Node, from which path() leads back to the start, or None.
"""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from utils import PriorityQueue, hamming_distance, is_in, memoize  # noqa: F401 (as AIMA has them)


class Problem:
    """A search problem. Subclasses write actions and result, and override the rest as needed."""

    def __init__(self, initial: Any, goal: Any = None) -> None:
        self.initial = initial
        self.goal = goal

    def actions(self, state: Any) -> Iterable[Any]:
        """Everything that can be done in this state."""
        raise NotImplementedError

    def result(self, state: Any, action: Any) -> Any:
        """The state that one of actions(state) leads to."""
        raise NotImplementedError

    def goal_test(self, state: Any) -> bool:
        """Whether state is the goal, or one of the goals if self.goal is a list."""
        return state in self.goal if isinstance(self.goal, list) else bool(state == self.goal)

    def path_cost(self, c: float, state1: Any, action: Any, state2: Any) -> float:
        """The cost of reaching state2 by this action, given that reaching state1 cost c."""
        return c + 1

    def h(self, node: "Node") -> float:
        """An estimate of the cost from node to a goal. Only the informed searches need it."""
        raise NotImplementedError


class Node:
    """A state, with the way the search got there. Nodes compare and hash by state alone."""

    def __init__(
        self, state: Any, parent: "Node | None" = None, action: Any = None, path_cost: float = 0
    ) -> None:
        self.state = state
        self.parent = parent
        self.action = action
        self.path_cost = path_cost
        self.depth: int = 0 if parent is None else parent.depth + 1

    def expand(self, problem: Problem) -> list["Node"]:
        """The nodes one action away."""
        return [self.child_node(problem, action) for action in problem.actions(self.state)]

    def child_node(self, problem: Problem, action: Any) -> "Node":
        """The node that this action leads to."""
        state = problem.result(self.state, action)
        return Node(
            state, self, action, problem.path_cost(self.path_cost, self.state, action, state)
        )

    def path(self) -> list["Node"]:
        """The nodes from the start to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def solution(self) -> list[Any]:
        """The actions from the start to this node."""
        return [node.action for node in self.path()[1:]]

    def __repr__(self) -> str:
        return f"<Node {self.state}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.state == other.state

    def __hash__(self) -> int:
        return hash(self.state)

    def __lt__(self, other: "Node") -> bool:
        try:
            return bool(self.state < other.state)
        except TypeError:  # states with no order simply stay tied
            return False


Estimate = Callable[[Node], float]

# Best-first search, and the searches that are special cases of it


def best_first_graph_search(problem: Problem, f: Estimate, display: bool = False) -> Node | None:
    """Always expand the frontier node with the least f; on a tie, the one with the smaller state.

    A state goes back on the frontier whenever a cheaper way to it turns up. That is why A* is
    optimal here for every admissible heuristic, consistent or not.
    """
    node = Node(problem.initial)
    frontier = PriorityQueue("min", f)
    frontier.append(node)
    reached = {node.state: node}  # the cheapest known way to each state
    expanded = 0
    while frontier:
        node = frontier.pop()
        if node is not reached[node.state]:  # a cheaper way was found while this one waited
            continue
        if problem.goal_test(node.state):
            if display:
                print(f"Expanded {expanded} nodes; {len(frontier)} are left on the frontier.")
            return node
        expanded += 1
        for child in node.expand(problem):
            if child.state not in reached or child.path_cost < reached[child.state].path_cost:
                reached[child.state] = child
                frontier.append(child)
    return None


greedy_best_first_graph_search = best_first_graph_search  # greedy when you pass h as f


def uniform_cost_search(problem: Problem, display: bool = False) -> Node | None:
    """Best-first search on the cost so far, g."""
    return best_first_graph_search(problem, lambda node: node.path_cost, display)


def astar_search(problem: Problem, h: Estimate | None = None, display: bool = False) -> Node | None:
    """Best-first search on g + h. It finds a cheapest path if h never overestimates."""
    estimate = h or problem.h
    return best_first_graph_search(problem, lambda node: node.path_cost + estimate(node), display)


def recursive_best_first_search(problem: Problem, h: Estimate | None = None) -> Node | None:
    """A* in linear space: forget a subtree, but not its best f, when another looks better."""
    estimate = h or problem.h

    def explore(node: Node, node_f: float, f_limit: float) -> tuple[Node | None, float]:
        if problem.goal_test(node.state):
            return node, node_f
        children = [
            (max(child.path_cost + estimate(child), node_f), child)
            for child in node.expand(problem)
        ]
        while children:
            children.sort()
            best_f, best = children[0]
            if best_f > f_limit or best_f == math.inf:
                return None, best_f
            runner_up_f = children[1][0] if len(children) > 1 else math.inf
            goal, best_f = explore(best, best_f, min(f_limit, runner_up_f))
            if goal:
                return goal, best_f
            children[0] = (best_f, best)
        return None, math.inf

    start = Node(problem.initial)
    return explore(start, estimate(start), math.inf)[0]


# Uninformed search. A tree search forgets where it has been, so a cycle can trap it.


def breadth_first_tree_search(problem: Problem) -> Node | None:
    """Expand the shallowest node first."""
    return _search_in_order(problem, deque.popleft, skip_repeats=False)


def breadth_first_graph_search(problem: Problem) -> Node | None:
    """Expand the shallowest node first, and each state once."""
    return _search_in_order(problem, deque.popleft, skip_repeats=True)


def depth_first_tree_search(problem: Problem) -> Node | None:
    """Expand the deepest node first."""
    return _search_in_order(problem, deque.pop, skip_repeats=False)


def depth_first_graph_search(problem: Problem) -> Node | None:
    """Expand the deepest node first, and each state once."""
    return _search_in_order(problem, deque.pop, skip_repeats=True)


def _search_in_order(
    problem: Problem, take: Callable[[deque[Node]], Node], skip_repeats: bool
) -> Node | None:
    frontier = deque([Node(problem.initial)])
    reached = {problem.initial} if skip_repeats else set()
    while frontier:
        node = take(frontier)
        if problem.goal_test(node.state):
            return node
        for child in node.expand(problem):
            if skip_repeats:
                if child.state in reached:
                    continue
                reached.add(child.state)
            frontier.append(child)
    return None


def depth_limited_search(problem: Problem, limit: int = 50) -> Node | str | None:
    """Depth-first, at most `limit` actions deep. Returns 'cutoff' if the limit got in the way."""

    def explore(node: Node) -> Node | str | None:
        if problem.goal_test(node.state):
            return node
        if node.depth == limit:
            return "cutoff"
        outcome = None
        for child in node.expand(problem):
            found = explore(child)
            if isinstance(found, Node):
                return found
            outcome = outcome or found
        return outcome

    return explore(Node(problem.initial))


def iterative_deepening_search(problem: Problem) -> Node | None:
    """Depth-limited search with limits 0, 1, 2 and so on, until the limit no longer matters."""
    outcomes = (depth_limited_search(problem, limit) for limit in itertools.count())
    return next(outcome for outcome in outcomes if not isinstance(outcome, str))


class InstrumentedProblem(Problem):
    """Wraps a problem and counts what a search asks of it."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.succs = 0  # states expanded
        self.states = 0  # states generated
        self.goal_tests = 0
        self.found: Any = None

    def actions(self, state: Any) -> Iterable[Any]:
        self.succs += 1
        return self.problem.actions(state)

    def result(self, state: Any, action: Any) -> Any:
        self.states += 1
        return self.problem.result(state, action)

    def goal_test(self, state: Any) -> bool:
        self.goal_tests += 1
        is_goal = self.problem.goal_test(state)
        if is_goal:
            self.found = state
        return is_goal

    def path_cost(self, c: float, state1: Any, action: Any, state2: Any) -> float:
        return self.problem.path_cost(c, state1, action, state2)

    def h(self, node: Node) -> float:
        return self.problem.h(node)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.problem, name)

    def __repr__(self) -> str:
        return f"<expanded {self.succs}, tested {self.goal_tests}, generated {self.states}>"
