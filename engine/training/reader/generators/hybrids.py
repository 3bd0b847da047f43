"""Questions with one hop in text and one in facts, made from 2Wiki's evidence triples."""

from random import Random
from typing import Any

from engine.hybrid.wording import fact_sentence
from kb.text.names import likeness, plain_title

Record = dict[str, Any]
Triple = tuple[str, str, str]
_seen: list[Triple] = []  # earlier questions' triples, which pad a passage with other facts


def with_facts(record: Record) -> Record | None:
    """The question with one of its two gold paragraphs replaced by a passage of facts."""
    triples = record.get("evidences", ())
    _seen.extend(triples)
    if len(triples) != 2 or "comparison" in record.get("type", "comparison"):
        return None
    random = Random(record["question"])
    needed = triples[random.random() < 0.65]
    title = max(record["gold_passages"], key=lambda name: likeness(plain_title(name), needed[0]))
    if likeness(plain_title(title), needed[0]) < 0.5 or title not in dict(record["context"]):
        return None
    facts = _padded(needed, {relation for _, relation, _ in triples}, random)
    others = [paragraph for paragraph in record["context"] if paragraph[0] != title]
    support = [fact for fact in record["supporting_facts"] if fact[0] != title]
    sentences = [fact_sentence(needed[0], relation, value) for relation, value in facts]
    return record | {
        "_id": f"hybrid-{record['_id']}",
        "context": [*others, [title, sentences]],
        "supporting_facts": [*support, [title, facts.index(tuple(needed[1:]))]],
    }


def _padded(needed: Triple, used: set[str], random: Random) -> list[tuple[str, str]]:
    drawn = random.choices(_seen, k=random.choice((0, 1, 2, 4, 9)))
    facts = {relation: value for _, relation, value in drawn if relation not in used}
    return random.sample([*facts.items(), (needed[1], needed[2])], len(facts) + 1)
