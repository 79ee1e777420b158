"""The full-text index, which Django cannot declare for SQLite. It is written by hand.

SQLite drops the triggers whenever a migration rebuilds news_item: such a one must add them again.
"""

from django.db import migrations

_ADD = "INSERT INTO news_search (rowid, words) VALUES (new.id, new.words);"
_REMOVE = (
    "INSERT INTO news_search (news_search, rowid, words) VALUES ('delete', old.id, old.words);"
)
STATEMENTS = {
    "postgresql": [
        # Stored, since a search for a phrase reads it for every item that has the words.
        "ALTER TABLE news_item ADD COLUMN search tsvector "
        "GENERATED ALWAYS AS (to_tsvector('simple', words)) STORED",
        "CREATE INDEX news_search ON news_item USING gin (search)",
    ],
    "sqlite": [
        "CREATE VIRTUAL TABLE news_search USING fts5"
        "(words, content=news_item, content_rowid=id, tokenize=ascii, columnsize=0)",
        f"CREATE TRIGGER news_search_insert AFTER INSERT ON news_item BEGIN {_ADD} END",
        f"CREATE TRIGGER news_search_delete AFTER DELETE ON news_item BEGIN {_REMOVE} END",
        "CREATE TRIGGER news_search_update AFTER UPDATE OF words ON news_item "
        f"BEGIN {_REMOVE} {_ADD} END",
    ],
}


def create_index(apps, schema_editor):
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("news", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
