"""py3langid's model of about 140 languages, loaded without writing to disk."""

import lzma
import struct
from functools import cache
from typing import IO, Any

from numpy.lib.format import read_array
from numpy.typing import NDArray
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

# What stands before each member of a zip file: its signature, and the sizes of its name and extra field.
_ZIP_HEADER = struct.Struct("<4s22xHH")


@cache
def identifier() -> LanguageIdentifier:
    # py3langid's own loader unpacks into a temporary file, which a read-only container does not have.
    with lzma.open(MODEL_DIR / MODEL_FILE) as stream:
        arrays = _read_arrays(stream)
    return LanguageIdentifier(
        arrays["ptc"],
        arrays["pc"],
        arrays["classes"].tolist(),
        arrays["nextmove"].data,
        arrays["out_feat"].data,
        norm_probs=True,
        tk_row=arrays["nextmove_row"].data,
    )


def _read_arrays(stream: IO[bytes]) -> dict[str, NDArray[Any]]:
    """The arrays of an npz file, in one pass. np.load seeks, so it would need a second copy in memory."""
    arrays: dict[str, NDArray[Any]] = {}
    while True:
        signature, name_size, extra_size = _ZIP_HEADER.unpack(stream.read(_ZIP_HEADER.size))
        if signature != b"PK\3\4":
            return arrays
        name = stream.read(name_size + extra_size)[:name_size].decode()
        arrays[name.removesuffix(".npy")] = read_array(stream)
