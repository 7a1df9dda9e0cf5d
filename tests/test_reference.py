"""docs/api.md says what the code has."""

import dataclasses
import inspect
import pkgutil
import re

import hf_ancient
import hf_ancient.metrics
import hf_ancient.models
from hf_ancient.alignment.beads import Bead
from hf_ancient.checking.documents import CheckedBead
from hf_ancient.checking.findings import Finding
from hf_ancient.dates.tracking import Date
from hf_ancient.library.entries import Entry
from hf_ancient.library.memory import Published
from hf_ancient.library.notes import Note
from hf_ancient.library.quotations import Quotation
from hf_ancient.translation.results import TranslatedSentence
from hf_ancient.words.senses import Sense
from tests.samples import ROOT

PAGE = (ROOT / "docs/api.md").read_text("utf-8")


def test_every_function_is_there_with_its_signature():
    for name in filter(str.islower, hf_ancient.__all__):
        parameters = inspect.signature(getattr(hf_ancient, name)).parameters.values()
        signature = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        assert f"`{name}{signature}`" in PAGE


def test_the_records_have_the_fields():
    listed = dict(re.findall(r"^\| `([A-Z]\w+)` \| (.*) \|$", PAGE, re.MULTILINE))
    for record in (TranslatedSentence, Note, Published, Quotation, Entry, Sense, Date, Bead, CheckedBead, Finding):
        fields = getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]
        assert set(re.findall(r"\w+", listed.pop(record.__name__))) == set(fields)
    assert not listed


def test_the_other_names_exist_and_none_is_missing():
    names = set(re.findall(r"`(hf_ancient\.[\w.]+)`", PAGE))
    assert all(map(pkgutil.resolve_name, names))
    assert names >= {
        f"{each.__name__}.{name}" for each in (hf_ancient.models, hf_ancient.metrics) for name in each.__all__
    }
