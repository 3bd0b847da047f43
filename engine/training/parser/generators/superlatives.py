"""Generates questions that order or count a class, with their queries on Wikidata.

The public sets have few words for "largest" and "smallest", and hardly any for other shapes.
"""

from random import Random

# A property, the words for its top and for its bottom, and the classes that have it.
_SCALES = [
    ("P2284", "most expensive|dearest|priciest", "cheapest|least expensive", "car phone camera"),
    ("P2067", "heaviest|most massive", "lightest|least heavy", "planet car ship phone"),
    ("P2048", "tallest|highest", "shortest|lowest", "building tower lighthouse"),
    ("P2044", "highest|most elevated", "lowest", "mountain volcano city lake"),
    ("P2043", "longest", "shortest", "river bridge ship tunnel"),
    ("P2049", "widest|broadest", "narrowest|thinnest", "bridge painting car"),
    ("P2046", "largest|biggest|most extensive", "smallest|tiniest", "country island lake"),
    ("P1082", "most populous|most populated", "least populous|least populated", "country city"),
    ("P4511", "deepest", "shallowest", "lake cave"),
    ("P2052", "fastest|quickest", "slowest", "car ship"),
    ("P2047", "longest", "shortest|briefest", "film song"),
    ("P577", "latest|newest|most recent|last", "first|earliest|oldest", "film album book song"),
    ("P571", "newest|youngest|most recent", "oldest|first", "company university museum city"),
    ("P569", "youngest", "oldest|eldest", "actor singer painter"),
    ("P2139", "richest|best earning", "poorest|worst earning", "company"),
    ("P444", "best|best rated|most popular", "worst|worst rated|least popular", "film album"),
]
_CLASSES = {
    "actor": 33999, "album": 482994, "book": 571, "bridge": 12280, "building": 41176,
    "camera": 15328, "car": 3231690, "cave": 35509, "city": 515, "company": 4830453,
    "country": 6256, "film": 11424, "island": 23442, "lake": 23397, "lighthouse": 39715,
    "mountain": 8502, "museum": 33506, "painter": 1028181, "painting": 3305213, "phone": 22645,
    "planet": 634, "river": 4022, "ship": 11446, "singer": 177220, "song": 7366, "tower": 12518,
    "tunnel": 44377, "university": 3918, "volcano": 8072,
}  # fmt: skip
_COUNTRIES = {
    "Brazil": 155, "Canada": 16, "Chile": 298, "India": 668, "Italy": 38, "Japan": 17,
    "Mexico": 96, "Norway": 20, "Sweden": 34, "Turkey": 43,
}  # fmt: skip
_OCCUPATIONS = ("actor", "singer", "painter")
_FRAMES = [
    "What is the {word} {thing}{place}?",
    "Which {thing}{place} is the {word}?",
    "Name the {word} {thing}{place}.",
    "Which is the {word} {thing}{place} that there is?",
    "Show me the {word} {thing}{place}",
]
_MEASURES = {
    "P2284": "price", "P2067": "mass", "P2048": "height", "P2044": "elevation", "P2043": "length",
    "P2049": "width", "P2046": "area", "P1082": "population", "P4511": "depth", "P2052": "speed",
    "P2047": "duration", "P577": "release date", "P571": "founding date", "P569": "date of birth",
    "P2139": "revenue", "P444": "review score",
}  # fmt: skip
_OTHERS = {
    "P17": "In which country is {}?", "P36": "What is the capital of {}?",
    "P57": "Who directed {}?", "P19": "Where was {} born?", "P50": "Who wrote {}?",
    "P175": "Who performed {}?", "P159": "Where is {} based?", "P403": "Where does {} end?",
}  # fmt: skip
_COUNTS = ["How many {things} are there{place}?", "What is the number of {things}{place}?"]


def attribute_of_extreme(number: int) -> dict[str, object]:
    """Not the extreme thing itself is asked for, but its measure or something else about it."""
    random = Random(f"attribute {number}")
    key, words, thing, where, place, descending = _ordering(random)
    extreme = f"the {random.choice(words.split('|'))} {thing}{place}"
    asked = key if random.random() < 0.3 else random.choice([*_OTHERS])
    frame = _OTHERS.get(asked) or f"What is the {_MEASURES[key]} of {{}}?"
    order = f"ORDER BY {'DESC' if descending else 'ASC'}(?key) ?y LIMIT 1"
    shown = "BIND(?key AS ?y)" if asked == key else f"?x wdt:{asked} ?y"
    sparql = f"SELECT ?y WHERE {{ {where} ?x wdt:{key} ?key . {shown} }} {order}"
    return {"question": frame.format(extreme), "sparql": sparql}


def _ordering(random: Random) -> tuple[str, str, str, str, str, bool]:
    """The property, its words, the class's name, its pattern, its place and the direction."""
    key, top, bottom, things = random.choice(_SCALES)
    thing, descending = random.choice(things.split()), random.random() < 0.5
    is_person = thing in _OCCUPATIONS
    where, place = f"?x wdt:{'P106' if is_person else 'P31'} wd:Q{_CLASSES[thing]} .", ""
    if random.random() < 0.5:
        country = random.choice(sorted(_COUNTRIES))
        relation = "P27" if is_person else "P495" if key in ("P577", "P2047", "P444") else "P17"
        where += f" ?x wdt:{relation} wd:Q{_COUNTRIES[country]} ."
        place = f" {'in' if relation == 'P17' else 'from'} {country}"
    return key, top if descending else bottom, thing, where, place, descending


def superlative(number: int) -> dict[str, object]:
    random = Random(f"superlative {number}")
    key, words, thing, where, place, descending = _ordering(random)
    if random.random() < 0.15:
        plural = f"{thing[:-1]}ies" if thing.endswith("y") else f"{thing}s"
        question = random.choice(_COUNTS).format(things=plural, place=place)
        return {"question": question, "sparql": f"SELECT (COUNT(?x) AS ?n) WHERE {{ {where} }}"}
    word = random.choice(words.split("|"))
    order = f"ORDER BY {'DESC' if descending else 'ASC'}(?key) ?x LIMIT 1"
    return {
        "question": random.choice(_FRAMES).format(word=word, thing=thing, place=place),
        "sparql": f"SELECT ?x WHERE {{ {where} ?x wdt:{key} ?key }} {order}",
    }
