"""The laptops that the master has issued. Each has a range of IDs, and a seed for its blocks."""

import secrets

from cnstudio.errors import UserError
from cnstudio.study.storage.records import Records

MASTER = 1
READING_COPY = 0  # made from another copy's bundle or backup, and not yet in its place
MOST_LAPTOPS = 99


def laptop_names(study: Records) -> dict[int, str]:
    rows = study.rows("SELECT number, name FROM laptops ORDER BY number, time, id")
    return {row["number"]: row["name"] for row in rows}


def laptop_name(study: Records, number: int) -> str:
    return laptop_names(study).get(number, "Reading copy")


def laptop_named(study: Records, name: str) -> int:
    names = laptop_names(study)
    for number, each in names.items():
        if each.casefold() == " ".join(name.split()).casefold():
            return number
    raise UserError(f"There is no laptop called '{name}'. There are: {', '.join(names.values())}.")


def laptops_having(study: Records) -> dict[str, int]:
    """For each participant, the laptop that enrolled them or was last handed them."""
    rows = study.rows("SELECT participant, laptop FROM participants")
    rows += study.rows("SELECT participant, laptop FROM handovers ORDER BY turn, time, id")
    return {row["participant"]: row["laptop"] for row in rows}


def block_seed(study: Records, laptop: int) -> str:
    """The first release's laptops have only their ID for a seed."""
    query = "SELECT coalesce(seed, id) FROM laptops WHERE number = ? ORDER BY id"
    return str(study.column(query, laptop)[0])


def add_laptop(study: Records, name: str) -> int:
    names, name = laptop_names(study), " ".join(name.split())
    if not name:
        raise UserError("Give the laptop a name.")
    if name.casefold() in map(str.casefold, names.values()):
        raise UserError(f"A laptop called '{name}' has been issued already. Choose another name.")
    if len(names) >= MOST_LAPTOPS:
        raise UserError(f"A study can have {MOST_LAPTOPS} laptops.")
    number = max(names, default=0) + 1
    study.append("laptops", number=number, name=name, seed=secrets.token_hex(16))
    return number
