"""The laptops that the master has issued. Each has a range of IDs, and a seed for its blocks."""

from cnstudio.errors import UserError
from cnstudio.study.storage.records import Records

MOST_LAPTOPS = 99


def laptop_names(study: Records) -> dict[int, str]:
    rows = study.rows("SELECT number, name FROM laptops ORDER BY number, time, id")
    return {row["number"]: row["name"] for row in rows}


def block_seed(study: Records, laptop: int) -> str:
    return str(study.column("SELECT min(id) FROM laptops WHERE number = ?", laptop)[0])


def add_laptop(study: Records, name: str) -> int:
    names, name = laptop_names(study), " ".join(name.split())
    if not name:
        raise UserError("Give the laptop a name.")
    if name.casefold() in map(str.casefold, names.values()):
        raise UserError(f"A laptop called '{name}' has been issued already. Choose another name.")
    if len(names) >= MOST_LAPTOPS:
        raise UserError(f"A study can have {MOST_LAPTOPS} laptops.")
    study.append("laptops", number=max(names) + 1, name=name)
    return max(names) + 1
