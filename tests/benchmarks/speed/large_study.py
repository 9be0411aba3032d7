"""A simulated study of any size: a few simulated participants, copied under new IDs."""

import random
import secrets

from cnstudio.study.keystrokes import Event, Kind, decode_events, encode_events
from cnstudio.study.storage import opening
from cnstudio.study.storage.codes import new_id
from cnstudio.study.storage.schema import ABOUT_PARTICIPANTS
from tests.study.simulation import enrolled, new_laptop, new_study, take_part
from tests.support import data_rows

_ORIGINALS = 4
_WORDS = 100  # in each response


def simulated_study(folder, participants):
    """The master copy, which is empty and locked, and the open laptop that ran everyone."""
    folder.mkdir()
    master, rng = new_study(folder / "master.cnstudy"), random.Random(0)
    laptop = new_laptop(master, "Room 2")
    opening.close_study(master)
    texts = (" ".join(row["text"].split()[:_WORDS]) for row in data_rows("personal-stories.csv"))
    originals = []
    for group in ("ADHD", "Control") * (_ORIGINALS // 2):
        originals.append(who := enrolled(laptop, group, rng))
        take_part(laptop, who, [next(texts), next(texts)], rng=rng)
    rows = [
        (table, _with_releases(row) if table == "responses" else row)
        for table in ABOUT_PARTICIPANTS
        for row in laptop.rows(f"SELECT * FROM {table}")
    ]
    taken = set(originals)
    with laptop.change():
        while len(taken) < participants:
            original, suffix = originals[len(taken) % _ORIGINALS], secrets.token_hex(4)
            if (who := new_id(laptop.laptop)) not in taken:
                taken.add(who)
                for table, row in (each for each in rows if each[1]["participant"] == original):
                    own = {name: row[name] + suffix for name in row.keys() & {"id", "allocation"}}
                    laptop.insert(table, **row | own | {"participant": who})
    return master.path, laptop


def _with_releases(response):
    events = decode_events(response["events"])
    events += [Event(e.milliseconds + 70, Kind.UP, e.text) for e in events if e.kind == Kind.DOWN]
    return response | {"events": encode_events(sorted(events))}
