"""Generates one- and two-hop look-ups in table rows and short notes, which no public set has."""

from random import Random

from engine.training.reader.generators.names import date, person, record, word

# A relation is (column, sentence, question, description); {s} is its subject, {o} its object.
_TO_PERSON = [
    ("Supervisor", "{o} supervises {s}.", "Who supervises {s}?", "the supervisor of {s}"),
    ("Contact", "For {s}, talk to {o}.", "Who is the contact for {s}?", "the contact for {s}"),
    ("Author", "{s} was written by {o}.", "Who wrote {s}?", "the person who wrote {s}"),
    ("Head", "{s} is led by {o}.", "Who runs {s}?", "the head of {s}"),
    ("Approver", "{o} signed off {s}.", "Who approved {s}?", "the person who approved {s}"),
]
_TO_THING = [
    ("Supplier", "We buy {s} from {o}.", "Who supplies {s}?", "the supplier of {s}"),
    (
        "Department",
        "{s} belongs to {o}.",
        "Which department has {s}?",
        "the department that has {s}",
    ),
    ("Site", "{s} is kept at {o}.", "Where is {s} kept?", "the site where {s} is kept"),
    ("Insurer", "{o} insures {s}.", "Who insures {s}?", "the company that insures {s}"),
    ("Successor", "{s} was replaced by {o}.", "What replaced {s}?", "the replacement for {s}"),
]
_OF_PERSON = [
    ("Phone", "{s} can be reached on {o}.", "What is the phone number of {s}?", "phone"),
    ("Email", "Write to {s} at {o}.", "What is the email address of {s}?", "email"),
    ("City", "{s} works from {o}.", "Where is {s} based?", "word"),
    ("Joined", "{s} has been with us since {o}.", "When did {s} join?", "date"),
    ("Manager", "{s} reports to {o}.", "Who does {s} report to?", "person"),
    ("Room", "{s} sits in room {o}.", "Which room is {s} in?", "code"),
]
_OF_THING = [
    ("Director", "{o} is in charge of {s}.", "Who is in charge of {s}?", "person"),
    ("Town", "{s} is located in {o}.", "In which town is {s}?", "word"),
    ("Renewal", "The agreement with {s} runs until {o}.", "When is {s} up for renewal?", "date"),
    ("Annual fee", "{s} charges {o} a year.", "How much does {s} cost each year?", "money"),
    ("Account", "Bills from {s} go to account {o}.", "What is the account code of {s}?", "code"),
]
_TITLES = ["register", "directory", "overview", "records", "notes", "list", "handbook", "summary"]

Relation = tuple[str, str, str, str]


def lookup(number: int) -> dict[str, object]:
    random = Random(f"lookup {number}")
    to_person = random.random() < 0.5
    firsts = random.sample(_TO_PERSON if to_person else _TO_THING, 2)
    seconds = random.sample(_OF_PERSON if to_person else _OF_THING, 3)
    as_rows = [random.random() < 0.55 for _ in range(2)]
    titles = iter(f"{word(random)} {title}" for title in random.sample(_TITLES, 8))
    pages, chains = [], []
    for _ in range(4):
        subject = _value(random.choice(["word", "code", "word"]), random)
        middles = [_value("person" if to_person else "word", random) for _ in firsts]
        ends = [_value(relation[3], random) for relation in seconds]
        pages.append((next(titles), *_page(subject, firsts, middles, as_rows[0], random)))
        pages.append((next(titles), *_page(middles[0], seconds, ends, as_rows[1], random)))
        chains.append((subject, middles[0], ends[0]))
    subject, middle, answer = chains[0]
    if random.random() < 0.25:
        gold, question = pages[1:2], seconds[0][2].format(s=middle)
    else:
        gold, question = pages[:2], seconds[0][2].format(s=firsts[0][3].format(s=subject))
    return record(
        f"lookup-{number}",
        question,
        answer,
        {title: sentences for title, sentences, _ in pages},
        supporting_facts=[[title, sentence] for title, _, sentence in gold],
        question_decomposition=[{"answer": middle}, {"answer": answer}],
    )


def _page(
    subject: str, relations: list[Relation], values: list[str], as_row: bool, random: Random
) -> tuple[list[str], int]:
    """The sentences, and which of them states the first relation."""
    facts = random.sample(list(zip(relations, values, strict=True)), len(values))
    if as_row:
        return ["; ".join([f"Name: {subject}", *(f"{r[0]}: {value}" for r, value in facts)])], 0
    sentences = [relation[1].format(s=subject, o=value) for relation, value in facts]
    return sentences, facts.index((relations[0], values[0]))


def _value(sort: str, random: Random) -> str:
    return {
        "word": word(random),
        "person": person(random),
        "date": date(random, random.randint(2005, 2032)),
        "code": f"{word(random)[:2].upper()}-{random.randint(10, 9999)}",
        "phone": f"555-{random.randint(100, 199):04}",
        "email": f"{word(random).lower()}@example.org",
        "money": f"{random.choice('$€£')}{random.randint(9, 900) * 50:,}",
    }[sort]
