"""Invents an organisation in plain RDF, in a vocabulary that the guide has not seen."""

# ruff: noqa: E501 (each row of the table below is one line)

from collections.abc import Iterator, Sequence
from random import Random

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
# Each relation's subject, and its wordings.
RELATIONS = {
    "unit": ("person", "member of|works in|belongs to|assigned to|has {unit}|part of"),
    "head": ("person", "has {head}|reports to|{head}|has {head}"),
    "skill": ("person", "specialises in|field of work|has skill|trained in|area of interest"),
    "phone": ("person", "phone|telephone number|has phone"),
    "keeps": ("unit", "looks after|in charge of|handles"),
    "topic": ("item", "has {topic}|classified as|{topic}|in group"),
    "firm": ("item", "{firm}|has {firm}|provided by|obtained from"),
    "contact": ("item", "has contact|maintained by|has assistant {head}|has {item} {head}"),
    "like": ("item", "similar {item}|can replace|used with"),
    "code": ("item", "identifier|serial number|code"),
    "country": ("firm", "country|address country|based in"),
    "town": ("firm", "town|address city|locality"),
    "line": ("kit", "has {line}|includes|consists of"),
    "part": ("line", "{item}|refers to|of {item}"),
    "amount": ("sum", "amount|value"),
}
PLACES = {"Norway": "Bergen", "Chile": "Talca", "Kenya": "Nakuru", "Japan": "Sendai", "Italy": "Parma", "Sweden": "Lund", "Spain": "Vigo", "China": "Wuhan"}  # fmt: skip
WOMEN = "Alice Beatrix Clara Dorothy Emma Fatima Gloria Hannah Irene Julia Laura Maria Nora Olga Ruth Sofia".split()
MEN = "Albert Bruno Carlos David Edward Frank George Henry Ivan Jacob Leonard Martin Oscar Paul Robert Victor".split()
_CLASSES = ("person", "head", "unit", "item", "topic", "firm")
_MONEY = ("cost", "price", "insured value")
Term = NamedNode | Literal


class World:
    def __init__(self, seed: int) -> None:
        self.random, self._base = Random(seed), f"https://example.org/{seed}/"
        classes, topics, measures = (
            part.split(",") for part in DOMAINS[seed % len(DOMAINS)].split("|")
        )
        kit = self.random.choice(["kit", "work order", "package", "programme"])
        self.measures = [measure.split(":") for measure in measures]
        self.wrapped = [name for name, *_ in self.measures if name in _MONEY and seed % 3]
        self.words = dict(zip(_CLASSES, classes, strict=True))
        self.words |= {"kit": kit, "line": f"{kit} entry", "sum": [*self.wrapped, "sum"][0]}
        self.wordings = {
            name: self.random.choice(ways.split("|")).format(**self.words)
            for name, (_, ways) in RELATIONS.items()
        } | {measure: measure for measure, *_ in self.measures}
        self.labels: dict[NamedNode, str] = {}
        self._facts: list[tuple[NamedNode, str, Term]] = []
        self._kinds = {name: self._node(word.title()) for name, word in self.words.items()}
        self.things: dict[str, Sequence[Term]] = {"kind": [self._kinds["item"]]}
        self._add_firms()
        self._add_items(self._add_people(topics))

    def triples(self) -> Iterator[Triple]:
        predicates = {name: self._node(label) for name, label in self.wordings.items()}
        predicates["type"] = NamedNode(f"{RDF}type")
        yield from (Triple(s, predicates[p], o) for s, p, o in self._facts)
        yield from (
            Triple(n, NamedNode(f"{RDFS}label"), Literal(x)) for n, x in self.labels.items()
        )

    def name_of(self, term: Term) -> str:
        return self.labels[term] if isinstance(term, NamedNode) else term.value

    def walk(self, found: set[Term], steps: Sequence[str]) -> set[Term]:
        """~ marks a step backwards."""
        for step in steps:
            pairs = (
                (o, s) if "~" in step else (s, o)
                for s, p, o in self._facts
                if p == step.lstrip("~")
            )
            found = {end for start, end in pairs if start in found}
        return found

    def size_of(self, item: Term, measure: str) -> int:
        [number] = self.walk({item}, [measure, *["amount"] * (measure in self.wrapped)])
        return int(number.value)

    def _add_firms(self) -> None:
        is_text = self.random.random() < 0.5
        countries = self.random.sample([*PLACES], 5)
        places = {name: Literal(name) if is_text else self._node(name) for name in countries}
        firms = [self._thing("firm", f"{self._name()} Ltd") for _ in range(17)]
        for firm, country in zip(firms, self.random.choices(countries, k=17), strict=True):
            self._state(firm, country=places[country], town=Literal(PLACES[country]))
        towns = [Literal(PLACES[name]) for name in countries]
        self.things |= {"firm": firms, "country": [*places.values()], "town": towns}

    def _add_people(self, topic_names: list[str]) -> list[NamedNode]:
        """Returns the units. A woman and a man share each surname."""
        pick, names = self.random.choice, [self._name() for _ in range(16)]
        topics = [self._thing("topic", name) for name in topic_names]
        units = [self._thing("unit", self._name()) for _ in range(5)]
        heads = {unit: self._thing("head", f"{pick(WOMEN + MEN)} {self._name()}") for unit in units}
        people = [self._thing("person", f"{pick(own)} {n}") for n in names for own in (WOMEN, MEN)]
        for person in [*people, *heads.values()]:
            phone = Literal(f"+00 {self.random.randrange(10**6)}")
            self._state(person, skill=pick(topics), phone=phone)
        for person in people:
            self._state(person, unit=(unit := pick(units)), head=heads[unit])
        self.things |= {"topic": topics, "unit": units, "person": people}
        return units

    def _add_items(self, units: list[NamedNode]) -> None:
        """A few are called by their topic alone, which is then a poorer reading of that word."""
        pick, number, items = self.random.choice, self.random.randrange, list[NamedNode]()
        for topic in self.random.choices(self.things["topic"], k=70):
            is_bare = self.random.random() < 0.15
            item = self._thing("item", f"{self._name()} " * (not is_bare) + self.name_of(topic))
            items += [] if is_bare and items else [item]
            self._state(item, firm=pick(self.things["firm"]), contact=pick(self.things["person"]))
            self._state(item, topic=topic, code=Literal(f"N{number(10**5)}"))
            self._facts += [(item, "like", other) for other in self.random.choices(items, k=3)]
            for measure, *_ in self.measures:
                self._state(item, **{measure: self._size(number(1, 9000), measure)})
            self._state(pick(units), keeps=item)
        kits = [self._thing("kit", f"{self._name()} {number(2, 30)}") for _ in range(9)]
        for item in self.random.sample(items, 22):
            self._state(line := self._thing("line", f"E{number(10**4)}"), part=item)
            self._state(pick(kits), line=line)
        self.things |= {"item": items, "kit": kits}

    def _size(self, number: int, measure: str) -> Term:
        if measure not in self.wrapped:
            return Literal(number)
        self._state(wrapper := self._thing("sum", f"{number} EUR"), amount=Literal(number))
        return wrapper

    def _thing(self, kind: str, label: str) -> NamedNode:
        self._state(node := self._node(label), type=self._kinds[kind])
        return node

    def _node(self, label: str) -> NamedNode:
        node = NamedNode(f"{self._base}{len(self.labels)}")
        self.labels[node] = label
        return node

    def _state(self, subject: NamedNode, **values: Term) -> None:
        self._facts += [(subject, relation, value) for relation, value in values.items()]

    def _name(self) -> str:
        syllables = (
            self.random.choice("bdfgklmnrstv") + self.random.choice("aeiou") for _ in range(3)
        )
        return "".join(syllables).title()
