"""Made-up names and dates for generated training questions."""

import calendar
from random import Random

_ONSETS = ("b br c ch d dr f g gr h j k l m n p r s st t th v w z ").split()
_VOWELS = ["a", "e", "i", "o", "u", "a", "e", "o", "ia", "ou", "ai"]
_ENDS = ["", "", "n", "r", "l", "s", "th", "ck", "ton", "ley", "ra", "ni", "vik", "man"]
_GIVEN = (
    "Ada Amir Anna Bruno Carla Chen Daniel Elena Farid Grace Hana Ivan Julia Kofi Lena Marco "
    "Mei Nadia Oscar Paula Ravi Rosa Samuel Sofia Tomas Uma Victor Wendy Yusuf Zoe "
).split()


def word(random: Random) -> str:
    syllables = (random.choice(_ONSETS) + random.choice(_VOWELS) for _ in range(2))
    return ("".join(syllables) + random.choice(_ENDS)).title()


def person(random: Random) -> str:
    return f"{random.choice(_GIVEN)} {word(random)}"


def date(random: Random, year: int, spelling: Random | None = None) -> str:
    month, day = random.randint(1, 12), random.randint(1, 28)
    name = calendar.month_name[month]
    spellings = [f"{day} {name} {year}", f"{name} {day}, {year}", f"{year}-{month:02}-{day:02}"]
    return (spelling or random).choice([*spellings, f"{name} {year}", str(year)])


def on_or_in(spelled: str) -> str:
    """A date with its preposition."""
    has_day = "-" in spelled or spelled.count(" ") == 2
    return f"{'on' if has_day else 'in'} {spelled}"


def record(
    name: str, question: str, answer: str, gold: dict[str, list[str]], **more: object
) -> dict[str, object]:
    """A question in HotpotQA's shape."""
    context = [[title, sentences] for title, sentences in gold.items()]
    return {"_id": name, "question": question, "answer": answer, "context": context} | more
