"""Tells a chip's register map from a header that people write.

A firmware project may carry millions of such macros. They set nothing, and as contexts they would bury all others.
"""

import re

_MIN_MACROS = 300
_MIN_SHARE_OF_BIT_FIELDS = 0.25
_BIT_FIELD = re.compile(
    r"define[ \t]++\w++(?:(?<=_Pos|_Msk|_POS|_MSK|_LSB|_MSB|_Ofs|_OFS|_BIT)|(?<=_MASK|_BITS)|(?<=_SHIFT)"
    r"|(?<=_b[mp]|_g[mpc])|(?<=_[SMV]))"
)


def is_register_map(header: str) -> bool:
    macros = header.count("#define")
    return macros >= _MIN_MACROS and len(_BIT_FIELD.findall(header)) >= macros * _MIN_SHARE_OF_BIT_FIELDS
