"""The number format now follows the language. Whoever would see another one keeps theirs."""

from django.db import migrations

LANGUAGE, FORMAT = "account.language", "account.number_format"
USUAL = {"en": "point", "de": "comma", "es": "comma", "fr": "space"}


def keep_formats(apps, schema_editor):
    stored = apps.get_model("registry", "StoredSetting").objects
    languages = dict(stored.filter(key=LANGUAGE).values_list("user", "value"))
    formats = dict(stored.filter(key=FORMAT).values_list("user", "value"))
    default_language, default_format = languages.pop(None, "en"), formats.get(None, "point")
    stored.filter(key=FORMAT, user=None).delete()
    if default_format != USUAL.get(default_language, "point"):
        stored.create(key=FORMAT, value=default_format)
    for user, language in languages.items():
        would_change = language != default_language and USUAL.get(language) != default_format
        if would_change and user not in formats:
            stored.create(user_id=user, key=FORMAT, value=default_format)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_logins_and_events"), ("registry", "0001_initial")]
    operations = [migrations.RunPython(keep_formats, migrations.RunPython.noop)]
