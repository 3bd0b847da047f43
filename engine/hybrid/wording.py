"""How a triple is put to the reader. The shipped weights were trained on this form."""


def fact_sentence(subject: str, relation: str, value: str) -> str:
    return f"{subject}, {relation}: {value}."
