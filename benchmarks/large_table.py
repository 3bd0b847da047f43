"""Adds a spreadsheet of many rows, and times sums over it: large_table.py [ROWS]."""

import csv
import sys
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measuring import cost
from sets import HOPGRAPH

import engine

QUESTIONS = (
    "What is the total amount?",
    "What is the total amount of the orders in the North?",
    "Which region has the highest total amount?",
    "How many orders were placed in March 2023?",
)


def write_orders(path: Path, rows: int) -> float:
    """Returns the sum of their amounts."""
    random, total = Random(0), 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Order", "Customer", "Region", "Product", "Units", "Amount", "Date"])
        for number in range(rows):
            total += (pence := random.randint(500, 900_000))
            day = date(2022, 1, 1) + timedelta(random.randrange(900))
            sale = [random.choice(own.split()) for own in ("North South East", "Desk Lamp Chair")]
            amounts = [random.randint(1, 50), f"£{pence / 100:,.2f}", f"{day:%d/%m/%Y}"]
            writer.writerow([f"SO-{number}", f"Firm {random.randrange(5000)}", *sale, *amounts])
    return total / 100


def main(rows: str = "100000") -> None:
    with TemporaryDirectory() as folder:
        orders, index = Path(folder, "orders.csv"), Path(folder, "index")
        print("their sum:", write_orders(orders, int(rows)))
        print("add:", cost(HOPGRAPH, "add", orders, "--index", index))
        with engine.Engine(index) as qa:
            qa.warm_up()
            for answer in map(qa.answer, QUESTIONS):
                print(f"{answer.seconds:.2f} s  {answer.question} {answer} ({answer.confidence})")


if __name__ == "__main__":
    main(*sys.argv[1:])
