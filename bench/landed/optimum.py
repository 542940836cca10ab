"""Bounds the lowest landed cost of a market with HiGHS, as an integer program that shares no code with Agora.

Usage: optimum.py SECONDS [CUTOFF] < market.json

It writes the lowest cost that HiGHS has found, if any, and a cost that HiGHS has proved none to be below. With a cutoff
it looks only below that, which is far quicker. Every goal must be met.
"""

import json
import math
import sys
from collections import defaultdict
from typing import Any

import highspy

Terms = list[tuple[int, float]]


class Program:
    """Variables from 0 to a limit, and constraints of the form: a sum of terms is at least a number."""

    def __init__(self) -> None:
        self.highs: Any = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)

    def variable(self, limit: float, cost: float = 0, *, whole: bool = True) -> int:
        column: int = self.highs.getNumCol()
        self.highs.addCol(cost, 0, limit, 0, [], [])
        if whole:
            self.highs.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        return column

    def at_least(self, terms: Terms, least: float) -> None:
        self.highs.addRow(least, math.inf, len(terms), [column for column, _ in terms], [factor for _, factor in terms])

    def solve(self, seconds: float, cutoff: float) -> dict[str, int]:
        options = {"time_limit": seconds, "objective_bound": cutoff, "mip_rel_gap": 0.0, "threads": 1}
        for option, value in options.items():
            self.highs.setOptionValue(option, value)
        self.highs.run()
        info = self.highs.getInfo()
        finished = self.highs.getModelStatus() != highspy.HighsModelStatus.kTimeLimit
        cost = info.objective_function_value if info.primal_solution_status == 2 else math.inf
        bound = min(cutoff, cost if finished else info.mip_dual_bound)
        if math.isinf(bound):
            sys.exit("HiGHS found neither a solution nor a bound")
        return {"bound": math.ceil(bound - 1e-3)} | ({} if math.isinf(cost) else {"cost": round(cost)})


def add_line(program: Program, line: dict[str, Any], grams: int, spend: int, placed: int) -> tuple[Terms, Terms]:
    """Adds the units at each of a line's prices. Returns what they cost, and the share of their goal that they meet."""
    tiers = [{"from": line["minOrder"], "price": line["price"]}, *line["tiers"]]
    useful = max(math.ceil(grams / line["grams"]), tiers[-1]["from"], math.ceil(spend / tiers[-1]["price"]))
    goods: Terms = []
    shares: Terms = []
    chosen: Terms = []
    for tier, end in zip(tiers, [tier["from"] - 1 for tier in tiers[1:]] + [useful], strict=True):
        limit = min(end, line["stock"])
        if tier["from"] <= limit:
            units, taken = program.variable(limit, tier["price"]), program.variable(1)
            share = program.variable(1, whole=False)
            program.at_least([(units, 1), (taken, -tier["from"])], 0)
            program.at_least([(units, -1), (taken, limit)], 0)
            program.at_least([(units, line["grams"]), (share, -grams)], 0)
            program.at_least([(taken, 1), (share, -1)], 0)
            goods.append((units, tier["price"]))
            shares.append((share, 1))
            chosen.append((taken, -1))
    program.at_least([(placed, 1), *chosen], 0)
    return goods, shares


def add_seller(program: Program, seller: dict[str, Any], goals: list[dict[str, Any]], met: dict[int, Terms]) -> None:
    """Adds an order for each day on which it could arrive. At most one is placed."""
    orders: Terms = []
    for day in sorted({line["days"] for line in seller["lines"]}):
        placed, free = program.variable(1, seller["fee"]), program.variable(min(seller["freeOver"], 1), -seller["fee"])
        goods: Terms = []
        shares: dict[int, Terms] = defaultdict(list)
        for line in seller["lines"]:
            goal = goals[line["goal"]]
            if line["days"] <= day <= goal["days"]:
                spend = max(seller["freeOver"], seller["minTotal"])
                cost, share = add_line(program, line, goal["grams"], spend, placed)
                goods += cost
                shares[line["goal"]] += share
        for nth, share in shares.items():
            program.at_least([(placed, 1), *((variable, -1) for variable, _ in share)], 0)
            met[nth] += share
        program.at_least([(placed, 1), (free, -1)], 0)
        program.at_least([*goods, (placed, -seller["minTotal"])], 0)
        program.at_least([*goods, (free, -seller["freeOver"])], 0)
        orders.append((placed, -1))
    program.at_least(orders, -1)


def main() -> None:
    market = json.load(sys.stdin)
    program = Program()
    met: dict[int, Terms] = defaultdict(list)
    for seller in market["sellers"]:
        add_seller(program, seller, market["goals"], met)
    for nth in range(len(market["goals"])):
        program.at_least(met[nth], 1)
    cutoff = float(sys.argv[2]) if len(sys.argv) > 2 else math.inf
    print(json.dumps(program.solve(float(sys.argv[1]), cutoff)))


if __name__ == "__main__":
    main()
