"""Simulated participants. Their details are drawn at random, and their texts are put together."""

import random
from dataclasses import replace

import msgspec

from cnstudio.batch.loop import provenance_key
from cnstudio.scoring.scores import Scores, Status, scores_to_json
from cnstudio.study.export.variables import TableInParts
from cnstudio.study.keystrokes import Event, Kind
from cnstudio.study.protocol.file import template
from cnstudio.study.running.enrolment import enrol, read_details
from cnstudio.study.running.run import Run
from cnstudio.study.running.steps import Page
from cnstudio.study.running.tasks import PRACTICE, Ended
from cnstudio.study.running.writing import Writing
from cnstudio.study.storage import bundles, opening
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import add_version, basis_here, current_protocol
from tests.support import little_stories

PASSPHRASE = "heron’s café 'quoted' stick"
ANOTHER = "walrus pencil orbit thimble"
ASSISTANTS = "copper finch ladder mosaic"
OLD_METHOD = "text 1, guard 0"
STORIES = little_stories(300, seed=6)


def changed(protocol=None, **changes):
    return msgspec.structs.replace(protocol or template("experiment-3"), **changes)


def quiet_protocol(name="experiment-3", **changes):
    """A template with no sound, and with a break that is soon over."""
    conditions = tuple(changed(each, sound="") for each in template(name).conditions)
    return changed(template(name), **{"conditions": conditions, "break_seconds": 1, **changes})


def new_study(path, protocol=None):
    name = "Simulated study"
    return opening.create_study(path, name, protocol or template("experiment-3"), PASSPHRASE)


def new_laptop(master, name):
    bundle = master.path.with_name(f"for {name}.cnbundle")
    bundles.issue_laptop(master, name, bundle)
    path = master.path.with_name(f"{name}.cnstudy")
    return opening.set_up_from_bundle(bundle, master.key.recovery_key, path)


def reopened(study):
    study.close()
    return Study(study.path, study.key)


def enrolled(study, group="ADHD", rng=random, **typed):
    values = {
        "group": group,
        "age": str(rng.randint(18, 45)),
        "education": str(rng.randint(11, 19)),
        "verbal_iq": f"{rng.gauss(105, 11):.0f}",
        "medication": rng.choice(["none", "stimulant"]) if group == "ADHD" else "none",
        "first_language": "English",
    }
    return enrol(study, read_details(current_protocol(study), values | typed))


def typing_of(text, rng):
    events, now = [], 1500
    for place, character in enumerate(text):
        now += 2600 if character == " " and rng.random() < 0.1 else rng.randint(90, 260)
        events += [
            Event(now, Kind.DOWN, character.upper()),
            Event(now, Kind.EDIT, character, place),
        ]
    return Writing(0, events, now + 900)


def take_part(study, who, texts=None, *, trials=None, rng=random, answers=None, flags=None):
    """Their next visit, or one that is left open after so many trials.

    `answers` replace random ones, by column. `flags` are for the trials of each condition.
    """
    texts = list(texts or rng.sample(STORIES, 7))
    run = Run(study, who)
    run.begin()
    if not run.participant.consent:
        run.consent()
    for step in run.steps():
        if step.page is Page.WRITING:
            number = step.task.number
            if trials is not None and number > trials:
                break
            warm_up = "I walked." if number == PRACTICE else step.task.prompt
            run.open_trial(step.task)
            typed = typing_of(texts.pop(0) if number > 0 else warm_up, rng)
            for flag in (flags or {}).get(step.task.condition, ()):
                typed.note(flag)
            run.close_trial(step.task, typed, Ended.FINISHED)
        elif step.page is Page.QUESTIONS:
            drawn = {item.name: rng.choice(list(item.points)) for item in step.items}
            given = drawn | {"sound_heard": 1} | (answers or {})
            run.answer(step, {name: given[name] for name in drawn if given[name] is not None})
    return run


def as_assistant(study):
    """Locks the study, and unlocks it with the assistant's passphrase."""
    opening.close_study(study)
    return opening.open_study(study.path, ASSISTANTS)


def records(sheet):
    rows = sheet if isinstance(sheet, TableInParts) else sheet.rows
    return [dict(zip(sheet.columns, row, strict=True)) for row in rows]


def bundle_of(study, **options):
    count = len(list(study.path.parent.glob("*.cnbundle")))
    path = study.path.with_name(f"{study.laptop_name} {count}.cnbundle")
    bundles.send_bundle(study, path, **options)
    return path


def scored_by_an_old_method(study):
    """One participant, frozen and scored as an earlier release would have left them."""
    protocol = current_protocol(study)
    add_version(study, protocol, basis := replace(basis_here(protocol), method=OLD_METHOD))
    who = take_part(study, enrolled(study)).participant.id
    body = scores_to_json(Scores(Status.OK, dsi=0.5, provenance=basis))
    for trial in (1, 2):
        study.insert("scores", participant=who, trial=trial, basis=provenance_key(basis), body=body)
