import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import hf_ancient
from hf_ancient.alignment import editing
from hf_ancient.demo import review_format
from hf_ancient.demo.review_commands import Request, answer
from hf_ancient.demo.review_format import texts_digest
from hf_ancient.demo.saved_reviews import SavedReview, SavedReviews
from tests.samples import ANCIENT, MODERN, ROOT

BEADS = hf_ancient.align(ANCIENT, MODERN)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "visitor.sqlite"


@pytest.fixture
def released(path):
    return shutil.copyfile(ROOT / "tests/released/0.2.0/reviews.sqlite", path)


def sql(path, query, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query, values).fetchall()


def test_a_review_keeps_its_edits_their_history_and_its_place(path):
    reviews = SavedReviews(path)
    key = reviews.add("book", BEADS)
    with reviews.open(key) as saved:
        for edit in (editing.merge_with_next, editing.unpair):
            saved.take(edit(saved.review.beads, 1))
        saved.take("undo")
        saved.review.row, saved.review.doubt = 4, (0.5, 3)
    reviews.add("glanced at", BEADS)
    reviews.add("another", BEADS)
    again = SavedReview(path, reviews.find("book")).review
    assert (again.beads, len(again.redoable), again.row, again.doubt) == (saved.review.beads, 1, 4, (0.5, 3))
    assert len(set(reviews.titles().values())) == 3


def test_two_servers_cannot_both_edit_one_revision(path):
    key = SavedReviews(path).add("book", BEADS)
    first, second = SavedReview(path, key), SavedReview(path, key)
    first.take(editing.merge_with_next(BEADS, 0))
    with pytest.raises(hf_ancient.InputError, match="changed elsewhere"):
        second.take(editing.unpair(BEADS, 1))
    assert second.review.beads == first.review.beads


def test_a_command_for_a_deleted_review_changes_no_other(path):
    reviews = SavedReviews(path)
    kept, deleted = reviews.add("kept", BEADS), reviews.add("deleted", BEADS)
    for command in ("delete", "merge", "delete"):
        reply = answer(reviews, Request(deleted, 0, 0, [command], True, False))
        assert (reply.key, reply.revision) == (kept, 0) and "deleted" in reply.message.lower()
    assert sql(path, "SELECT key FROM beads") == [(kept,)]


def test_migration_names_the_fields(released):
    (key,) = SavedReviews(released).titles()
    assert sql(released, "PRAGMA user_version") == [(review_format.VERSION,)]
    assert json.loads(sql(released, "SELECT step FROM steps")[0][0])["beads"][0]["ancient_span"] == [0, 24]
    records = json.loads(sql(released, "SELECT beads FROM beads")[0][0])
    before = SavedReview(released, key).review.beads
    sql(released, "UPDATE beads SET beads = ?", json.dumps([dict(reversed(record.items())) for record in records]))
    assert SavedReview(released, key).review.beads == before


def test_a_migrated_review_is_found_by_its_texts(released):
    key = hashlib.sha256(json.dumps([ANCIENT.split(), MODERN.split()]).encode()).hexdigest()
    for table in ("reviews", "beads", "steps"):
        sql(released, f"UPDATE {table} SET key = ?", key)
    assert SavedReviews(released).find(texts_digest(ANCIENT + "\r\n", MODERN)) == key


def test_an_interrupted_migration_leaves_the_file_as_it_was(released, monkeypatch):
    def fill_disk(step):
        raise OSError("full")

    before = released.read_bytes()
    monkeypatch.setattr(review_format, "dump_step", fill_disk)
    with pytest.raises(hf_ancient.InputError, match="full"):
        SavedReviews(released).titles()
    assert released.read_bytes() == before


def test_a_later_version_is_refused(released):
    sql(released, f"PRAGMA user_version = {review_format.VERSION + 1}")
    with pytest.raises(hf_ancient.InputError, match="later release"):
        SavedReviews(released).titles()
