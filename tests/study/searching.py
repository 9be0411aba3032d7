"""Looking for participants' words, in files as they lie and in their deciphered pages."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

_PAGE, _RESERVE, _SALT = 4096, 80, 16


def files_showing(folder, *words):
    spellings = [word.encode(each) for word in words for each in ("utf-8", "utf-16-le")]
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(each in path.read_bytes() for each in spellings)]


def deciphered(path, key):
    """Every page, in use or not, without SQLCipher's help."""
    data, pages = path.read_bytes(), []
    for start in range(0, len(data) - _PAGE + 1, _PAGE):
        end = start + _PAGE - _RESERVE
        cipher = Cipher(algorithms.AES(key.secret), modes.CBC(data[end : end + 16]))
        pages.append(cipher.decryptor().update(data[start or _SALT : end]))
    return b"".join(pages)
