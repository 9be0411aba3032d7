"""`cnstudio study`: all of a study but its runs, which need the window."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.cli import passphrase
from cnstudio.cli.arguments import Add, define_output
from cnstudio.cli.console import ProgressLine, print_table, say
from cnstudio.cli.passphrase import closing_study, unlocked
from cnstudio.errors import UserError
from cnstudio.study import scoring
from cnstudio.study.export.files import SHAPES, export_study, exporting_table, table_of
from cnstudio.study.protocol.file import TEMPLATES, protocol_text, read_protocol, template
from cnstudio.study.running import arrangements, enrolment
from cnstudio.study.storage import assistants, bundles, decisions, erasure, opening, versions
from cnstudio.study.storage.codes import read_id
from cnstudio.study.storage.keys import WrongPassphraseError
from cnstudio.study.storage.laptops import laptop_named
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.study import Study
from cnstudio.worker.supervisor import BlockingWorker


def define_study(add: Add) -> None:
    parser = add("create", create, "make a study's master copy", "file")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--template", dest="start", choices=TEMPLATES, default=next(iter(TEMPLATES)))
    start.add_argument("--protocol", metavar="FILE", type=Path, help="a protocol in TOML")
    parser = add("protocol", show_protocol, "print the protocol as TOML, or change it", "file")
    parser.add_argument("--use", metavar="FILE", type=Path, help="a protocol in TOML")
    add("enrol", enrol, "enrol the rows of a table", "file", "table")
    add("issue", issue, "write the bundle that sets up another laptop", "file", "laptop", "bundle")
    add("join", join, "set up this laptop's copy from a bundle", "file", "bundle")
    add("take-over", take_over, "put a reading copy in the place of the one that is lost", "file")
    parser = add("hand", hand, "hand participants to another laptop", "file", "laptop")
    parser.add_argument("participants", metavar="ID", nargs="+")
    parser = add("bundle", send, "write a bundle for the other laptops", "file", "bundle")
    content = parser.add_mutually_exclusive_group()
    content.add_argument(
        "--without-participants", action="store_true", help="only the protocol and the withdrawals"
    )
    content.add_argument("--for", dest="laptop", help="only the participants that this laptop runs")
    parser = add("merge", merge, "take in other laptops' bundles", "file")
    parser.add_argument("incoming", metavar="BUNDLE", type=Path, nargs="+")
    parser = add("requests", decide, "list what bundles have asked for, or decide on it", "file")
    for option in ("--accept", "--refuse"):
        summary = "a participant's ID, or a version of the protocol"
        parser.add_argument(option, metavar="NAME", action="append", default=[], help=summary)
    parser = add("assistants", change_assistants, "list the assistants, or change them", "file")
    parser.add_argument("--add", metavar="NAME", help="asks for their passphrase")
    parser.add_argument("--remove", metavar="NAME")
    parser = add("score", score, "score the responses that have no score yet", "file")
    summary = "score every response with this computer's corpus and method, and freeze those"
    parser.add_argument("--again", action="store_true", help=summary)
    parser = add("export", export, "give the data, unencrypted", "file")
    parser.add_argument("--shape", choices=SHAPES, default="long", help="default: %(default)s")
    parser.add_argument("--without-text", action="store_true", help="leave the responses out")
    summary = "the pause threshold, in milliseconds (default: the protocol's)"
    parser.add_argument("--pause", metavar="MS", type=int, help=summary)
    summary = "a .csv, .xlsx or .sav file, with its codebook (default: CSV on standard output)"
    define_output(parser, summary)
    add("erase", erase, "erase a participant who has withdrawn, for good", "file", "participant")
    add("passphrase", change_passphrase, "change this copy's passphrase and recovery key", "file")
    add("restore", restore, "replace a damaged study with its newest backup", "file")


def create(file: Path, start: str, protocol: Path | None) -> None:
    chosen = read_protocol(protocol) if protocol else template(start)
    study = opening.create_study(file, file.stem, chosen, passphrase.first_passphrase())
    with closing_study(study):
        _print_recovery_key(study)


def show_protocol(file: Path, use: Path | None) -> None:
    with unlocked(file) as study:
        if use:
            versions.save_protocol(study, read_protocol(use))
        else:
            print(protocol_text(versions.current_protocol(study)), end="")
        say(f"The protocol is {versions.standing(study)}.")


def enrol(file: Path, table: Path) -> None:
    with unlocked(file) as study:
        found = enrolment.read_enrolments(study, table)
        enrolled = enrolment.enrol_all(study, found.rows)
    print_table(["row", "participant"], enumerate(enrolled, 1))
    say(*found.notes)


def issue(file: Path, laptop: str, bundle: Path) -> None:
    with unlocked(file) as study:
        bundles.issue_laptop(study, laptop, bundle)


def join(file: Path, bundle: Path) -> None:
    joined = opening.set_up_from_bundle(bundle, passphrase.passphrase_for(bundle), file)
    with closing_study(joined) as study:
        if study.is_reading_copy:
            say(
                f"{file} is a copy of '{study.name}' for reading. If the one that wrote "
                f"{bundle.name} is lost, `cnstudio study take-over` puts it in that one's place."
            )
        else:
            say(f"{file} is now the copy of '{study.name}' for {study.laptop_name}.")


def take_over(file: Path) -> None:
    with unlocked(file) as study:
        opening.take_over(study)
        say(f"{file} is now {study.laptop_name}.")


def hand(file: Path, laptop: str, participants: Sequence[str]) -> None:
    with unlocked(file) as study:
        arrangements.hand_over(study, [*map(read_id, participants)], laptop_named(study, laptop))
    say(f"Write a bundle, and merge it on {laptop}.")


def send(file: Path, bundle: Path, without_participants: bool, laptop: str | None) -> None:
    with unlocked(file) as study:
        number = laptop_named(study, laptop) if laptop else None
        bundles.send_bundle(
            study, bundle, with_participants=not without_participants, for_laptop=number
        )


def merge(file: Path, incoming: Sequence[Path]) -> int:
    is_unfinished = False
    with unlocked(file) as study:
        for bundle in incoming:
            try:
                say(f"{bundle.name}: {(merged := _merge(study, bundle))}")
                is_unfinished |= bool(merged.clashing or merged.requests)
            except UserError as error:
                say(f"cnstudio: {bundle.name} was refused. {error}")
                is_unfinished = True
        if waiting_requests(study):
            say("Decide with `cnstudio study requests`, and --accept or --refuse.")
    return int(is_unfinished)


def decide(file: Path, accept: Sequence[str], refuse: Sequence[str]) -> None:
    with unlocked(file) as study:
        for name in refuse:
            for request in decisions.requests_named(study, name):
                decisions.refuse(study, request)
        for name in accept:
            if erased := decisions.accept(study, decisions.requests_named(study, name)[0]):
                say(str(erased))
        rows = [
            [
                each.participant or each.kind,
                "erasure" if each.participant else "version",
                each.source,
            ]
            for each in waiting_requests(study)
        ]
    print_table(["name", "request", "from"], rows)


def change_assistants(file: Path, add: str | None, remove: str | None) -> None:
    with unlocked(file) as study:
        if remove:
            assistants.remove_assistant(study, remove)
        if add:
            say(*assistants.add_assistant(study, add, passphrase.ask_new(f"Passphrase for {add}")))
        print_table(["assistant"], [[name] for name in assistants.assistants(study)])


def score(file: Path, again: bool) -> int:
    with unlocked(file) as study, BlockingWorker() as worker, ProgressLine() as line:
        scored, crashed = worker.run(scoring.score_responses(study, again=again), line.update)
        standing = versions.standing(study)
    say(f"Responses scored: {scored}.")
    if crashed:
        say(f"The models crashed on {crashed} more.")
    if again:
        say(f"The protocol is {standing}.")
    return int(bool(crashed))


def export(
    file: Path, shape: str, without_text: bool, pause: int | None, output: Path | None
) -> None:
    with unlocked(file) as study:
        if output:
            with ProgressLine() as line:
                files = export_study(
                    study,
                    output,
                    shape,
                    with_text=not without_text,
                    pause=pause,
                    report=line.update,
                )
            for written in files:
                say(f"Wrote {written}, unencrypted.")
        else:
            table = table_of(study, shape, with_text=not without_text, pause=pause)
            with exporting_table(study, None, shape, table):
                print_table(table.columns, table)
        say(*map(str, waiting_requests(study)))
        if waiting := len(scoring.unscored(study)):
            advice = scoring.outdated_notice(study) or "Run `cnstudio study score`."
            say(f"Responses with no score yet: {waiting}. {advice}")


def erase(file: Path, participant: str) -> None:
    with unlocked(file) as study:
        say(str(erasure.erase(study, participant)))


def change_passphrase(file: Path) -> None:
    with unlocked(file) as study:
        say(*opening.change_passphrase(study, passphrase.ask_new("New passphrase")))
        _print_recovery_key(study)


def restore(file: Path) -> None:
    with closing_study(opening.restore_study(file, passphrase.passphrase_for(file))):
        say(f"{file} is restored from its newest backup.")


def _merge(study: Study, bundle: Path) -> bundles.Merge:
    try:
        return bundles.merge_bundle(study, bundle)
    except WrongPassphraseError as error:
        say(str(error))
        return bundles.merge_bundle(study, bundle, passphrase.ask(f"Passphrase for {bundle.name}"))


def _print_recovery_key(study: Study) -> None:
    print_table(["study", "recovery_key"], [[study.name, study.key.recovery_key]])
    say("The recovery key opens the study without its passphrase. Print it, and lock it away.")
