import pytest

import paperlode


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Kinetics of clot formation were followed for an hour.", []),
        ("We performed 5′ RACE on RNA from infected cells.", []),
        ("We pre-train on Kinetics.\n\nKinetics is large.", ["Kinetics", "Kinetics"]),
        ("We use COCO.", ["COCO"]),
        ("We use SGD with momentum.", []),
        ("Annotations were downloaded from SGD.", ["SGD"]),
    ],
)
def test_a_name_that_is_also_a_word_needs_a_sign(text, names):
    assert paperlode.extract(text, only="datasets")["dataset_mentions"]["mention"].to_list() == names
