"""Picks text out of the packages that `record.sh` fetches: extract.py JOB PATH."""

import gettext
import itertools
import json
import re
import sys
import unicodedata
from pathlib import Path

# The keys of Godot's API listing whose values the engine holds as `StringName`s.
GODOT_NAME_KEYS = {"name", "inherits", "type", "return_type", "getter", "setter"}


def godot(path):
    """Every class, with its methods, arguments, properties, signals and constants, in order."""

    def names(node):
        if isinstance(node, list):
            for item in node:
                yield from names(item)
        elif isinstance(node, dict):
            for key, value in node.items():
                if key in GODOT_NAME_KEYS and isinstance(value, str):
                    # A type may be written `enum::Node.ProcessMode`, or be a list of classes.
                    parts = re.split("[.,]", value.split("::")[-1])
                    yield from filter(str.isidentifier, parts)
                else:
                    yield from names(value)

    api = json.loads(path.read_bytes())
    return names([api["global_enums"], api["builtin_classes"], api["classes"]])


def godot_licence(path):
    """The notice that Godot puts in the files that it generates."""
    return (line.strip("/* ") for line in json.loads(path.read_bytes())["_copyright"])


def words(path):
    """The words of Django's translations that have a letter outside ASCII."""
    for catalogue in sorted(path.rglob("*.mo")):
        with catalogue.open("rb") as file:
            messages = gettext.GNUTranslations(file)._catalog
        del messages[""]  # The header, which names the translators.
        for message in messages.values():
            for is_word, characters in itertools.groupby(message, is_letter):
                word = "".join(characters)
                if is_word and not word.isascii():
                    yield word


def is_letter(character):
    return unicodedata.category(character)[0] in "LM"


JOBS = {"godot": godot, "godot-licence": godot_licence, "words": words}

if __name__ == "__main__":
    for line in JOBS[sys.argv[1]](Path(sys.argv[2])):
        sys.stdout.buffer.write(line.encode() + b"\n")
