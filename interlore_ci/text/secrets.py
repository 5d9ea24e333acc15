"""Masks credentials in text that is about to leave the machine. Every line keeps its number."""

import re
from collections.abc import Iterator

MASK = "[masked]"

# How each well-known kind of token starts, and a pattern for the rest of it.
_TOKENS = {
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"[\w.-]{29,}\w"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"), r"\d[\w-]{15,}"),
    **dict.fromkeys(("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), r"[A-Za-z0-9]{16,}"),
    **dict.fromkeys(("npm_", "hf_", "gsk_", "xai-", "dop_v1_", "shpat_", "lin_api_", "sbp_"), r"[A-Za-z0-9]{30,}"),
    **dict.fromkeys(("sk-", "glpat-", "GOCSPX-", "ya29.", "hvs.", "pypi-AgE", "AGE-SECRET-KEY-"), r"[\w-]{20,}"),
    "AIza": r"[\w-]{35}",
    "SG.": r"[\w-]{16,40}\.[\w-]{16,}",
    "eyJ": r"[\w-]{8,}+\.[\w-]{2,}+\.[\w.-]*[\w-]",
    "hooks.slack.com/services/": r"[\w/]{20,}",
    "discord.com/api/webhooks/": r"[\w/-]{30,}",
}
# How the name of a credential ends.
_PASSWORDS = ("password", "passwd", "passphrase", "_pwd", "_pass")
_NAMES = (*_PASSWORDS, "secret", "token", "key")
_KINDS_OF_KEY = ("api", "access", "secret", "private", "account", "signing", "encryption", "master", "auth", "license")
_PLACEHOLDERS = (
    "example",
    "your",
    "xxxxx",
    "...",
    "…",
    "***",
    "changeme",
    "placeholder",
    "redacted",
    "dummy",
    "[masked",
)
_ASSIGNED = r"""["'`*]{0,3}[ \t]{0,40}(?::=|=>|[:=])\*{0,2}[ \t]{0,40}"""
_VALUE = r"""(?:"([^"\s]{6,4000}+)"|'([^'\s]{6,4000}+)'|`([^`\s]{6,4000}+)`|([^\s"'`,;]{6,4000}+))"""
_LOWER_CASE = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))

Span = tuple[int, int]


def mask_secrets(text: str) -> str:
    """`text` with a mask in place of each credential."""
    # One byte a character, so that positions agree; str.lower() can change a text's length.
    lowered = text.encode("ascii", "replace").translate(_LOWER_CASE).decode()
    spans = [
        *_tokens(text),
        *_private_keys(text),
        *_url_passwords(text),
        *_authorizations(text, lowered),
        *_assignments(text, lowered),
    ]
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _positions(text: str, literal: str) -> Iterator[int]:
    position = text.find(literal)
    while position >= 0:
        yield position
        position = text.find(literal, position + len(literal))


def _tokens(text: str) -> Iterator[Span]:
    for prefix, rest in _TOKENS.items():
        done = 0
        for start in _positions(text, prefix):
            before = text[start - 1 : start]
            inside_word = before.isascii() and (before.isalnum() or before in ("-", "_"))
            if start < done or inside_word:
                continue
            found = re.compile(rest, re.ASCII).match(text, start + len(prefix))
            if not found:
                continue
            done = found.end()
            if _is_token(found[0]):
                yield start, done


def _is_token(rest: str) -> bool:
    """False for a row of one letter, and for words such as those of "sk-learn-compatible-estimators"."""
    is_words = all(word.isalpha() and len(word) < 16 for word in rest.replace("_", "-").split("-"))
    return len(set(rest)) > 5 and not is_words


def _private_keys(text: str) -> Iterator[Span]:
    """The rows of base64 after a PEM header, also where they are indented, quoted or joined by a written \\n."""
    for header in ("PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"):
        for position in _positions(text, header):
            if "BEGIN " not in text[max(position - 20, 0) : position]:
                continue
            gap = r"""(?:[\s"'>#+,]|\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}){0,200}+"""
            row = re.compile(gap + r"([A-Za-z0-9+/=]{20,}+|[A-Za-z0-9+/=]{1,19}+(?=" + gap + "-----END))")
            found = row.match(text, position + len(header))
            while found:
                yield found.span(1)
                found = row.match(text, found.end())


def _url_passwords(text: str) -> Iterator[Span]:
    for position in _positions(text, "://"):
        start = position + 3
        authority = text[start : start + 500].partition("/")[0].partition("\n")[0].partition(" ")[0]
        if "@" not in authority:
            continue
        found = re.compile(r"""[^\s/:"'`\[]{0,200}+:([^\s/"'`]{1,300})@[\w\[$<{]""").match(text, start)
        if found and not _is_placeholder(found[1]) and found[1].lower() not in ("password", "pass", "secret"):
            yield found.span(1)


def _authorizations(text: str, lowered: str) -> Iterator[Span]:
    for scheme in ("bearer ", "basic ", "token "):
        done = 0
        for position in _positions(lowered, scheme):
            in_header = "authorization" in lowered[max(position - 24, 0) : position]
            if position < done or not (in_header or scheme == "bearer "):
                continue
            found = re.compile(r"[\w.~+/-]{7,}[\w=]=?", re.ASCII).match(text, position + len(scheme))
            if not found:
                continue
            done = found.end()
            is_base64 = scheme == "basic " and re.search("[a-z][A-Z].*[a-z][A-Z]|=", found[0][:200])
            if not _is_placeholder(found[0]) and (is_base64 or _looks_random(found[0])):
                yield found.span()


def _assignments(text: str, lowered: str) -> Iterator[Span]:
    for name in _NAMES:
        done = 0
        for position in _positions(lowered, name):
            end = position + len(name)
            assigns = lowered[end : end + 45].lstrip("\"'`* \t").startswith((":", "="))
            if position < done or not assigns:
                continue
            if name == "key" and not lowered[max(position - 12, 0) : position].rstrip("_- ").endswith(_KINDS_OF_KEY):
                continue
            found = re.compile(_ASSIGNED + _VALUE).match(text, end)
            if not found:
                continue
            group = found.lastindex or 0
            quoted = group < 4
            value = found[group] if quoted else _without_surroundings(found[group])
            done = found.start(group) + len(value)
            if _is_credential(value, name in _PASSWORDS, quoted):
                yield found.start(group), done


def _without_surroundings(value: str) -> str:
    """A bare value, less the punctuation of its sentence and the further parameters of its URL."""
    return re.split(r"&\w{1,40}=", value, maxsplit=1)[0].rstrip(".)]}|\\")


def _is_credential(value: str, is_password: bool, quoted: bool) -> bool:
    if _is_placeholder(value) or "://" in value or value.startswith(("./", "../", "~/")):
        return False
    is_code = re.match(r"[&*]?[A-Za-z_][\w.:?!]{0,200}[(\[<{]|[A-Za-z_]+(?:(?:\.|::)[A-Za-z_]\w*)+$", value)
    if is_code and not quoted:
        return False
    if _looks_random(value):
        return True
    # People choose passwords, so one need not look random.
    has_letter = any(character.isalpha() for character in value)
    return is_password and has_letter and bool(re.search(r"\d|[!@#$%^&+]\w|\w[!@#$%^&+]", value))


def _is_placeholder(value: str) -> bool:
    if value.startswith(("<", "{", "[", "(", "%(", "${", "$(")) or re.fullmatch(r"[$%][A-Za-z_]+\d?%?", value):
        return True
    is_constant = "_" in value and value.isupper() and value.lstrip("$").isidentifier()
    return is_constant or any(word in value.lower() for word in _PLACEHOLDERS)


def _looks_random(value: str) -> bool:
    """Whether letters, capitals and digits take turns more often than they do in names and words."""
    if len(value) < 12:
        return False
    turns = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z]{2})|[a-z](?=[A-Z][a-z][A-Z])", value))
    return turns >= max(3, len(value) // 12)
