"""Turning a file's bytes into text."""

# What editors and spreadsheets save. Each rarer code page would be mistaken for Western text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "latin-1", "iso8859-15", "mac-roman"),  # Western
    *("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "euc-jp", "gb18030", "cp949", "big5"),  # Asian
)


def decode(data: bytes) -> str:
    r"""The text of a file, without its byte order mark.

    Unicode is read exactly, and so is a code page that a program or a web page declares. Any other
    is a guess. What is no text at all keeps its "\0", and has "\ufffd" for bytes that mean nothing.

    >>> decode("Zoë Müller".encode("cp1252"))
    'Zoë Müller'
    """
    return data.decode(guess_encoding(data), errors="replace")


def guess_encoding(data: bytes) -> str:
    import chardet  # here, as bots' processes and exported pages seldom need it

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"
