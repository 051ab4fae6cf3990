"""Every reason of every game is immutable data that the catalogue can format."""

import dataclasses
import itertools
import pickle
from enum import Enum
from gettext import NullTranslations
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest

import games.catalogue  # noqa: F401 (defines every game's reasons)
from games.core.game import IllegalMove
from games.core.reasons import GameOver, NoSuchSeat, Reason
from i18n.catalogue import Catalogue, use_catalogue

SCALAR_SAMPLES = {bool: [True, False], int: [1, 2], float: [1.5], str: ["Ada"], NoneType: [None]}


def list_leaf_classes(base_class):
    subclasses = base_class.__subclasses__()
    return [leaf for subclass in subclasses for leaf in list_leaf_classes(subclass)] if subclasses else [base_class]


def build_samples(annotation):
    """Return values of the type `annotation`. Each sample of a field occurs in at least one of them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return [sample for argument in arguments for sample in build_samples(argument)]
    if origin is Literal:
        return list(arguments)
    if origin is tuple and arguments[-1] is ...:
        items = build_samples(arguments[0])
        return [tuple(itertools.islice(itertools.cycle(items), length)) for length in (1, 2, 0)]
    if origin is tuple:
        return combine_samples(arguments)
    if annotation in SCALAR_SAMPLES:
        return SCALAR_SAMPLES[annotation]
    if issubclass(annotation, Enum):
        return list(annotation)
    if issubclass(annotation, Reason) and annotation.__subclasses__():
        return [sample for leaf in list_leaf_classes(annotation) for sample in build_samples(leaf)]
    hints = get_type_hints(annotation)
    return [annotation(*row) for row in combine_samples(hints[field.name] for field in dataclasses.fields(annotation))]


def combine_samples(annotations):
    columns = [build_samples(annotation) for annotation in annotations]
    row_count = max(map(len, columns), default=1)
    return [tuple(column[index % len(column)] for column in columns) for index in range(row_count)]


@pytest.mark.parametrize("reason_class", list_leaf_classes(Reason), ids=lambda cls: f"{cls.__module__}.{cls.__name__}")
def test_reason_formats_as_sentences_and_pickles(reason_class):
    for reason in build_samples(reason_class):
        error = IllegalMove(reason)
        message = str(error)
        assert message.endswith(".")
        assert not set(message) & set("{}<>")
        restored_error = pickle.loads(pickle.dumps(error))
        assert (restored_error.reason, str(restored_error)) == (reason, message)


def test_reason_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        NoSuchSeat(seat=4).seat = 5


def test_error_is_translated_when_formatted():
    class UpperCaseTranslations(NullTranslations):
        def gettext(self, message):
            return message.upper()

    error = IllegalMove(GameOver())
    with use_catalogue(Catalogue("en_GB", UpperCaseTranslations())):
        assert str(error) == "THE GAME IS OVER."
    assert str(error) == "The game is over."
