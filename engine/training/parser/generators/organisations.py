"""Invented organisations in plain RDF, with questions: a vocabulary that the guide has not seen."""

# ruff: noqa: E501 (each row of the tables below is one line)

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, Triple

from kb.rdf.terms import RDF, RDFS

# Classes: person, head, unit, item, topic, firm. Then the topics, and each measure's adjectives.
DOMAINS = [
    "nurse,supervisor,ward,device,specialty,manufacturer|Cardiology,Oncology,Radiology,Dialysis,Neurology|cost:most costly:cheapest,weight:heaviest:lightest",
    "lecturer,dean,faculty,textbook,subject,publisher|Algebra,Botany,Rhetoric,Geology,Logic|page count:longest:shortest,rating:best rated:worst rated",
    "curator,director,gallery,exhibit,genre,lender|Portrait,Tapestry,Fresco,Mosaic,Etching|insured value:most valuable:least valuable,height:tallest:shortest",
    "mechanic,foreman,workshop,vehicle,vehicle type,dealer|Tractor,Minibus,Forklift,Scooter,Crane|top speed:fastest:slowest,price:most expensive:least expensive",
    "gardener,overseer,greenhouse,plant,plant family,nursery|Orchid,Fern,Cactus,Palm,Lily|age:oldest:youngest,hardiness score:hardiest:least hardy",
    "developer,team lead,squad,application,technology,vendor|Compiler,Database,Firewall,Scheduler,Cache|popularity index:most popular:least popular,size:largest:smallest",
    "cook,chef,kitchen,dish,course,wholesaler|Soup,Pastry,Salad,Curry,Stew|calories:richest:leanest,price:priciest:cheapest",
    "officer,commander,fleet,vessel,vessel class,shipyard|Ferry,Tanker,Trawler,Barge,Frigate|length:longest:shortest,efficiency:most efficient:least efficient",
]  # fmt: skip
WORDINGS = {
    "unit": ["member of", "works in", "belongs to", "assigned to", "has {unit}", "part of"],
    "head": ["has {head}", "reports to", "{head}", "has {head}"],
    "skill": ["specialises in", "field of work", "has skill", "trained in", "area of interest"],
    "topic": ["has {topic}", "classified as", "{topic}", "in group"],
    "firm": ["{firm}", "has {firm}", "provided by", "obtained from"],
    "keeps": ["looks after", "in charge of", "handles"],
    "contact": ["has contact", "maintained by", "has assistant {head}"],
    "like": ["similar {item}", "can replace", "used with"],
    "country": ["country", "address country", "based in"],
    "town": ["town", "address city", "locality"],
    "phone": ["phone", "telephone number", "has phone"],
    "code": ["identifier", "serial number", "code"],
}
# A question; where it starts; the steps, with ~ for backwards; and what is done with the result.
QUESTIONS = [
    ("Which {unit} is {0} in?|In what {unit} does {0} work?|What is the {unit} of {0}?", "person", "unit", ""),
    ("Who is the {head} of {0}?|Who is {0}'s {head}?|Which {head} does {0} report to?", "person", "head", ""),
    ("What is the phone number of {0}?|How can I call {0}?", "person", "phone", ""),
    ("What is the phone number of {0}'s {head}?", "person", "head phone", ""),
    ("Who works in {0}?|Which {person}s are in the {0} {unit}?|List the {person}s of {0}.", "unit", "~unit", ""),
    ("Who is the {head} of the {0} {unit}?|Who leads the {0} {unit}?|Which {head} runs {0}?", "unit", "~unit head", ""),
    ("How many {person}s does the {0} {unit} have?|How many people work in {0}?", "unit", "~unit", "count"),
    ("Which {item}s does the {0} {unit} handle?|What is {0} in charge of?", "unit", "keeps", ""),
    ("Who knows about {0}?|Who are our {0} specialists?|Which {person}s are skilled in {0}?", "topic", "~skill", ""),
    ("Which {unit}s have {0} specialists?|In which {unit}s do {person}s skilled in {0} work?", "topic", "~skill unit", ""),
    ("Which {0} {item}s are there?|Show me every {0} that we have.", "topic", "~topic", ""),
    ("How many {0} {item}s do we have?|How many {0}s are there?", "topic", "~topic", "count"),
    ("Which {firm}s provide {0}s?|From which {firm}s can we get a {0}?", "topic", "~topic firm", ""),
    ("Which {0} is the {1}?|What is the {1} {0} that we have?", "topic", "~topic", "order"),
    ("Which {firm} provides the {1} {0}?|What {firm} does the {1} {0} come from?", "topic", "~topic", "order firm"),
    ("Which {item} is the {1}?|What is our {1} {item}?", "kind", "~type", "order"),
    ("Who provides {0}?|Which {firm} does {0} come from?", "item", "firm", ""),
    ("In which country is the {firm} of {0}?", "item", "firm country", ""),
    ("Which {unit} is in charge of {0}?|What {unit} handles the {0}?", "item", "~keeps", ""),
    ("Which {firm}s are there in {0}?|What {firm}s do we use in {0}?", "town", "~town", ""),
    ("How many {firm}s are based in {0}?|How many {firm}s are there in {0}?", "country", "~country", "count"),
    ("Which {item}s come from {firm}s in {0}?", "country", "~country ~firm", ""),
    ("What {item}s do we get from {0}?|Which {item}s does {0} provide?", "firm", "~firm", ""),
    ("Which {unit}s handle {item}s from {firm}s in {0}?", "country", "~country ~firm ~keeps", ""),
    ("Who works in the {unit}s that handle {item}s from {firm}s in {0}?", "town", "~town ~firm ~keeps ~unit", ""),
    ("In which countries are the {firm}s of the {item}s that {0}'s {unit} handles?", "person", "unit keeps firm country", ""),
    ("What is the code of the {1} {0}?", "topic", "~topic", "order code"),
]  # fmt: skip
CLASSES = ("person", "head", "unit", "item", "topic", "firm")
PLACES = {
    "Norway": "Bergen",
    "Chile": "Talca",
    "Kenya": "Nakuru",
    "Japan": "Sendai",
    "Italy": "Parma",
}
Term = NamedNode | Literal


class Organisation(NamedTuple):
    triples: list[Triple]
    questions: list[dict[str, Any]]


def organisation(seed: int, questions: int) -> Organisation:
    world = _World(seed)
    asked = (world.question() for _ in range(questions))
    return Organisation(list(world.triples()), [record for record in asked if record["answers"]])


class _World:
    def __init__(self, seed: int) -> None:
        self._random, self._base = Random(seed), f"https://example.org/{seed}/"
        classes, topics, measures = (
            part.split(",") for part in DOMAINS[seed % len(DOMAINS)].split("|")
        )
        self._words = dict(zip(CLASSES, classes, strict=True))
        self._measures = [measure.split(":") for measure in measures]
        self._labels: dict[NamedNode, str] = {}
        self._facts: list[tuple[NamedNode, str, Term]] = []
        self._kinds = {name: self._node(word.title()) for name, word in self._words.items()}
        self._things: dict[str, Sequence[Term]] = {"kind": [self._kinds["item"]]}
        self._populate(topics)

    def triples(self) -> Iterator[Triple]:
        named = {
            name: self._random.choice(ways).format(**self._words) for name, ways in WORDINGS.items()
        }
        named |= {measure: measure for measure, *_ in self._measures}
        predicates = {name: self._node(label) for name, label in named.items()}
        predicates["type"] = NamedNode(f"{RDF}type")
        yield from (Triple(s, predicates[p], o) for s, p, o in self._facts)
        yield from (
            Triple(n, NamedNode(f"{RDFS}label"), Literal(x)) for n, x in self._labels.items()
        )

    def question(self) -> dict[str, Any]:
        wordings, kind, steps, ending = self._random.choice(QUESTIONS)
        start, (measure, *adjectives) = (
            self._random.choice(self._things[kind]),
            self._random.choice(self._measures),
        )
        found, least = self._walk({start}, steps), self._random.random() < 0.5
        if ending.startswith("order") and found:
            sizes = {s: int(o.value) for s, p, o in self._facts if p == measure and s in found}
            found = self._walk({(min if least else max)(sizes, key=sizes.__getitem__)}, ending[5:])
        name = self._labels[start] if isinstance(start, NamedNode) else start.value
        if kind == "person" and self._random.random() < 0.4:
            name = f"{self._random.choice(['Mr', 'Mrs', 'Dr'])} {name.split()[-1]}"
        text = self._random.choice(wordings.split("|")).format(
            name, adjectives[least], **self._words
        )
        values = sorted(term.value for term in found)
        return {"question": text, "answers": [str(len(values))] if ending == "count" else values}

    def _populate(self, topic_names: list[str]) -> None:
        pick, number = self._random.choice, self._random.randrange
        self._things["topic"] = topics = [self._thing("topic", name) for name in topic_names]
        self._things["unit"] = units = [self._thing("unit", self._name()) for _ in range(5)]
        places = {c: Literal(c) if self._base[-2] in "02468" else self._node(c) for c in PLACES}
        self._things |= {
            "country": list(places.values()),
            "town": list(map(Literal, PLACES.values())),
        }
        self._things["firm"] = firms = [
            self._thing("firm", f"{self._name()} Ltd") for _ in range(17)
        ]
        for firm in firms:
            country = pick(list(PLACES))
            self._state(firm, country=places[country], town=Literal(PLACES[country]))
        heads = {unit: self._thing("head", f"{self._name()} {self._name()}") for unit in units}
        self._things["person"] = people = [
            self._thing("person", f"{self._name()} {self._name()}") for _ in range(32)
        ]
        for person in [*people, *heads.values()]:
            self._state(person, skill=pick(topics), phone=Literal(f"+00 {number(10**6)}"))
        for person in people:
            self._state(person, unit=(unit := pick(units)), head=heads[unit])
        self._things["item"] = items = list[NamedNode]()
        for _ in range(45):
            topic = pick(topics)
            items.append(item := self._thing("item", f"{self._name()} {self._labels[topic]}"))
            self._state(item, topic=topic, firm=pick(firms), contact=pick(people), like=pick(items))
            self._state(item, code=Literal(f"N{number(10**5)}"))
            self._state(item, **{name: Literal(number(1, 9000)) for name, *_ in self._measures})
            self._state(pick(units), keeps=item)

    def _walk(self, found: set[Term], steps: str) -> set[Term]:
        for step in steps.split():
            pairs = (
                (o, s) if "~" in step else (s, o)
                for s, p, o in self._facts
                if p == step.lstrip("~")
            )
            found = {end for start, end in pairs if start in found}
        return found

    def _thing(self, kind: str, label: str) -> NamedNode:
        self._state(node := self._node(label), type=self._kinds[kind])
        return node

    def _node(self, label: str) -> NamedNode:
        node = NamedNode(f"{self._base}{len(self._labels)}")
        self._labels[node] = label
        return node

    def _state(self, subject: NamedNode, **values: Term) -> None:
        self._facts += [(subject, relation, value) for relation, value in values.items()]

    def _name(self) -> str:
        syllables = (
            self._random.choice("bdfgklmnrstv") + self._random.choice("aeiou") for _ in range(3)
        )
        return "".join(syllables).title()
