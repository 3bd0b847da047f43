"""Makes a spreadsheet of one of the kinds in `sheets.yaml`."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any

import yaml

_PARTS = {
    "people": (
        "Ada Ben Cara Dev Elif Femi Greta Hugo Ines Jon Kai Lena Mateo Nia Omar Priya Rosa Sven",
        "Abbot Baptiste Chen Duarte Ek Fallon Gupta Haddad Ito Jansen Kowal Lund Moreau Novak",
    ),
    "firms": (
        "Arden Bluefin Corvo Delmar Eastgate Fenwick Granite Helio Ironwood Juniper Kestrel",
        "Ltd Supplies Group Partners Trading Labs",
    ),
    "things": (
        "Steel Oak Compact Folding Wireless Spare Heavy Canvas Copper Portable",
        "desk lamp cable ladder monitor kettle trolley drill printer bench tent",
    ),
    "titles": (
        "Amber Cedar Falcon Harbour Lantern Meadow Orion Quartz Saffron Willow Tundra",
        "Gate Reach Point Way Light Field Star",
    ),
    "places": ("Leeds Porto Ghent Austin Nairobi Osaka Lyon Bergen Quito Perth Cork Turin", ""),
    "goods": ("Office Garden Travel Water", "chair heater bag filter pump scanner"),
    "codes": ("INV- TK- A QX- RF", ""),
}
NATIONALITIES = {
    "Norway": "Norwegian", "France": "French", "Germany": "German", "Italy": "Italian",
    "Spain": "Spanish", "Canada": "Canadian", "China": "Chinese", "Sweden": "Swedish",
    "Brazil": "Brazilian", "Turkey": "Turkish", "Ireland": "Irish", "Japan": "Japanese",
}  # fmt: skip
_DATES = ("%Y-%m-%d", "%d %b %Y", "%B %d, %Y", "%d.%m.%Y")
# Any sheet may have these. A sort is spoken of as a noun: "the cheapest lamp".
_SORTS = {"label": "Kind|Sort|Product group|Class", "values": "sorts", "with": "of type {}"}
_NUMBERED: list[dict[str, Any]] = [
    {"label": label, "range": numbers, "values": "numbers", "with": picking}
    for label, numbers, picking in (
        ("Year|Year|Fiscal Year", (2005, 2022), "in {}|for {}|from {}"),
        ("Year", (1980, 2022), "in {}|in the year {}"),
        ("Week", (1, 40), "in week {}"),
        ("Quarter", (1, 1), "in quarter {}"),
        ("Level", (1, 5), "at level {}"),
        ("Cost centre", (100, 900), "in cost centre {}"),
        ("Site ID|Site number", (1, 30), "at site {}"),
    )
]


@dataclass
class Field:
    label: str
    said: dict[str, Any]  # the ways to speak of it
    values: list[Any]
    column: str = ""  # in SQL, where that is not its label

    @property
    def sql(self) -> str:
        return self.column or f"`{self.label}`"


@dataclass
class Sheet:
    file: str
    one: str  # what a row is called
    many: str
    is_of_people: bool
    name: Field
    kinds: list[Field]
    amounts: list[Field]
    day: Field | None
    joined: Sequence[str] = ()  # the other tables that its fields are in
    number: Field | None = None  # a running one, which no question is about

    def attributes(self) -> list[Field]:
        """What may be asked about a row that is named."""
        return [*self.kinds, *self.amounts, *filter(None, [self.day])]

    def save(self, folder: Path, random: Random) -> Path:
        others = self.attributes()
        random.shuffle(others)
        fields = [self.name, *others] if random.random() < 0.8 else [*others, self.name]
        fields = [self.number, *fields] if self.number else fields
        columns = [[field.label, *_cells(field, random)] for field in fields]
        folder.mkdir(parents=True, exist_ok=True)
        with (path := folder / f"{self.file}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(zip(*columns, strict=True))
        return path


def sheets(random: Random) -> Iterator[Sheet]:
    kinds = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    kinds += [kind for kind in kinds if any("did" in own for own in kind["kinds"])]  # ledgers
    while True:
        yield from (_sheet(kind, random) for kind in kinds)


def one_of(ways: str, random: Random) -> str:
    return random.choice(ways.split("|"))


def _sheet(kind: dict[str, Any], random: Random) -> Sheet:
    rows = random.randint(12, 30)

    def field(said: dict[str, Any], values: list[Any]) -> Field:
        return Field(one_of(said["label"], random), said, values)

    one, many = one_of(kind["rows"], random).split("/")
    kinds = [
        field(said, random.choices(_pool(said["values"], random.randint(4, 7), random), k=rows))
        for said in random.sample(kind["kinds"], min(random.randint(2, 3), len(kind["kinds"])))
    ]
    names = _pool(kind["name"]["values"], rows, random)
    if kind["name"]["values"] == "things" and random.random() < 0.7:
        kinds.append(field(_SORTS, [name.split()[-1].title() for name in names]))
        names[0] = kinds[-1].values[0]  # one thing is called by its sort alone
    elif random.random() < 0.4:
        said = random.choice(_NUMBERED)
        first = random.randint(*said["range"])
        kinds.append(field(said, random.choices(range(first, first + 4), k=rows)))
    amounts = [
        field(said, [random.randint(*said["range"]) for _ in range(rows)])
        for said in random.sample(kind["amounts"], random.randint(1, len(kind["amounts"])))
    ]
    start = date(random.randint(1998, 2023), 1, 1)
    days = [start + timedelta(random.randrange(900)) for _ in range(rows)]
    return Sheet(
        many if "is_named_by_file" in kind else one_of(kind["file"], random),
        one,
        many,
        "who" in kind,
        field(kind["name"], names),
        kinds,
        amounts,
        field(kind["day"], days) if "day" in kind and "Year" not in kinds[-1].label else None,
    )


def _pool(values: str, size: int, random: Random) -> list[str]:
    if values == "countries":
        return random.sample([*NATIONALITIES], size)
    if values not in _PARTS:
        return values.split("|")
    firsts, seconds = (own.split() for own in _PARTS[values])
    if values == "codes":
        prefix = random.choice(firsts)
        return [f"{prefix}{number}" for number in random.sample(range(100, 9000), size)]
    return random.sample([f"{a} {b}".strip() for a in firsts for b in seconds or [""]], size)


def _cells(field: Field, random: Random) -> list[str]:
    if isinstance(field.values[0], date):
        spelling = random.choice(_DATES)
        return [day.strftime(spelling) for day in field.values]
    spelling = random.choice(["£{:,}", "${:,.2f}", "{}"]) if "money" in field.said else "{}"
    return [spelling.format(value) + "%" * ("percent" in field.said) for value in field.values]
