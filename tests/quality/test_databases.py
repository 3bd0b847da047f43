"""Floors on databases that the planner was not trained on."""


def test_a_database_as_files(scored):
    scores = scored({"spider/tune": 20}, source="databases/manufactory_1")
    assert scores["f1"] >= 60
    assert scores["answered by default"] >= 60


def test_a_database_as_a_graph(scored):
    scores = scored({"spider/tune-rdf": 20}, source="graphs/e_learning.ttl.gz")
    assert scores["f1"] >= 70
    assert scores["answered by default"] >= 65
