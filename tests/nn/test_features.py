import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn.features import Features

FEATURES = Features("probe", size=["width", "height"], look=["is_red"])


@given(st.permutations([("width", 3), ("height", 4)]))
def test_a_row_follows_the_names_and_not_the_order_given(pairs):
    row = FEATURES.row(look={"is_red": True}, size=dict(pairs))
    assert dict(zip(FEATURES.names, row, strict=True)) == {
        "size.width": 3,
        "size.height": 4,
        "look.is_red": 1,
    }


def test_a_group_that_is_left_out_is_zeros():
    assert FEATURES.row(look={"is_red": 1}) == FEATURES.row(size=None, look={"is_red": 1})
    assert FEATURES.row(look={"is_red": 1}) == [0, 0, 1]


@pytest.mark.parametrize(
    ("groups", "culprit"),
    [
        ({"size": {"width": 1}}, "height"),
        ({"size": {"width": 1, "hight": 2}}, "height"),
        ({"look": {"is_red": 1, "is_blue": 0}}, "is_blue"),
        ({"smell": {}}, "smell"),
    ],
)
def test_a_feature_that_is_forgotten_or_unknown_is_named(groups, culprit):
    with pytest.raises(KeyError, match=culprit):
        FEATURES.row(**groups)
