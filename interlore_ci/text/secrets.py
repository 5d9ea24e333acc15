"""Masks credentials in text, before it is quoted, stored or sent. Every line keeps its number."""

import re
from collections.abc import Iterator
from typing import Any

from interlore_ci.text.word_lists import word_set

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
# "The password is …", "… for the admin user was set to …", "--password …", and the next cell of a table.
_TOLD = (
    r"""["'`*]{0,3}(?:(?: (?:for|of|on|to) (?:[^\s,;]{1,40} ){0,3}?[^\s,;]{1,40})?"""
    r"(?: (?:is|was|will be)(?: (?:now|still|just|set to|changed to))?:?| to)\s"
    r"| {0,40}\| {0,40}| ?</t[hd]>\s{0,40}<td>| )"
    r"\*{0,2}"
)
_ABOUT_CREDENTIALS = (
    r"(?i)(?:argon|sha|md|pbkdf|base|aes|utf|oauth|rfc|v)-?\d[\d.]*(?:id|url)?(?:-|$)"
    r"|\d+\+?(?:chars?|bits?|bytes?|min|days?)$|.*(?:\]\(|<|=[^=])"
)
_ORDINARY_ENDINGS = ("ed", "ing", "ly", "ble", "ive", "ous", "al", "ent", "ant", "ary", "ory", "less", "ion", "ic")
_VALUE = r"""(?:"([^"\s]{6,4000}+)"|'([^'\s]{6,4000}+)'|`([^`\s]{6,4000}+)`|([^\s"'`,;]{6,4000}+))"""
_LOWER_CASE = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))

Span = tuple[int, int]


def mask_secrets(text: str) -> str:
    """`text` with a mask in place of each credential."""
    masked = _masked(text)
    if "\\_" in text:  # exporters write "ghp\_…", which Markdown reads as "ghp_…"
        unescaped = masked.replace("\\_", "_")
        again = _masked(unescaped)
        if again != unescaped:
            return again
    return masked


def mask_values(value: Any) -> Any:
    """Loaded YAML or JSON with each text masked. A mask in the file's own text could break its syntax."""
    if isinstance(value, str):
        return mask_secrets(value)
    if isinstance(value, list):
        return [mask_values(item) for item in value]
    if isinstance(value, dict):
        return {key: mask_values(item) for key, item in value.items()}
    return value


def _masked(text: str) -> str:
    # One byte a character, so that positions agree; str.lower() can change a text's length.
    lowered = text.encode("ascii", "replace").translate(_LOWER_CASE).decode()
    spans = [
        *_tokens(text),
        *_private_keys(text),
        *_url_passwords(text),
        *_authorizations(text, lowered),
        *_url_keys(text),
        *_named_values(text, lowered),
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
        user = authority.partition("@")[0].partition(":")[0]
        if len(user) >= 20 and user.isalnum() and looks_random(user):  # a token in place of the user
            yield start, start + len(user)


def _url_keys(text: str) -> Iterator[Span]:
    """What makes a link work for whoever holds it, and the password that curl is given."""
    for name in ("?key=", "&key=", "?sig=", "&sig=", "ignature=", "?auth=", "&auth=", "?code=", "&code="):
        for position in _positions(text, name):
            found = re.compile(r"[\w%+/=-]{16,500}", re.ASCII).match(text, position + len(name))
            if found and looks_random(found[0]):
                yield found.span()
    for flag in (" -u ", " --user "):
        for position in _positions(text, flag):
            found = re.compile(r"""["']?[\w.@-]{1,60}:([^\s"'`]{6,200})""").match(text, position + len(flag))
            if found and _is_credential(found[1], is_password=True, quoted=False):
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
            if not _is_placeholder(found[0]) and (is_base64 or looks_random(found[0])):
                yield found.span()


def _named_values(text: str, lowered: str) -> Iterator[Span]:
    """Values that stand after, beside or below the name of a credential."""
    for name in _NAMES:
        done = table_end = 0
        for position in _positions(lowered, name):
            end = position + len(name)
            following = lowered[end : end + 45].lstrip("\"'`* \t")
            if position < done or lowered[end : end + 1].isalnum():
                continue
            if name == "key" and not lowered[max(position - 12, 0) : position].rstrip("_- ").endswith(_KINDS_OF_KEY):
                continue
            is_password = name in _PASSWORDS
            if following.startswith("|") and position >= table_end:
                table_end, cells = _column(text, position)
                yield from (cell for cell in cells if _is_credential(text[slice(*cell)], is_password, quoted=False))
            is_assigned = following.startswith((":", "="))
            found = re.compile((_ASSIGNED if is_assigned else _TOLD) + _VALUE).match(text, end)
            if not found:
                continue
            group = found.lastindex or 0
            quoted = group < 4
            value = found[group] if quoted else _without_surroundings(found[group])
            span = found.start(group), found.start(group) + len(value)
            if not is_assigned and not _stands_for_itself(value):
                continue
            done = span[1]
            if _is_credential(value, is_password, quoted) or (is_password and _is_plain_password(text, end, span)):
                yield span


def _stands_for_itself(value: str) -> bool:
    """In a sentence, "Argon2id", "SHA-256", "12-character" and "v2/login" say something about a credential."""
    if re.match(_ABOUT_CREDENTIALS, value):
        return False
    is_compound = re.fullmatch(r"[\w.#]+(?:[-/][\w.#]+)+", value) and not re.search(r"[A-Za-z]{3}\d", value)
    return not is_compound or (len(value) >= 20 and looks_random(value))


def _is_plain_password(text: str, name_end: int, span: Span) -> bool:
    """True of "The password is swordfish.", but not of "The password is required." or "password = given"."""
    start, end = span
    word, link = text[start:end].lower(), text[name_end:start]
    is_told = re.search(r"\bis\b|:\*\*|\*\*:", link) or (":" in link and text[name_end - 8 : name_end] == "Password")
    is_setting = link.lstrip("\"' ")[:1] in ("=", ":") and (link.endswith(('"', "'")) or link == "=")
    is_literal = link.endswith(('"', "'")) or text[name_end - 4 : name_end].isupper()
    ends_clause = re.compile(r"""["'`]|\**(?:[.,;)](?:\s|$)| *(?:\r?\n|$))""").match(text, end)
    if not (word.isascii() and word.isalnum() and ends_clause and (is_told or (is_setting and is_literal))):
        return False
    is_ordinary = word.endswith(_ORDINARY_ENDINGS) or word in word_set("text/secrets", "ordinary")
    return not (is_ordinary or _is_placeholder(word) or "pass" in word)


def _column(text: str, position: int) -> tuple[int, list[Span]]:
    """If `position` is in a table's header: the table's end, and the cells of one word below it."""
    line_start = text.rfind("\n", max(position - 500, 0), position) + 1
    rule = re.compile(r"[^\n]{0,500}\n[ |:]*+-[ |:-]*+\r?\n").match(text, position)
    if not rule or position - line_start > 500:
        return position, []
    row = re.compile(rf"(?:[^|\n]*+\|){{{text.count('|', line_start, position)}}}[ `*]*+([^|\n]*+)[^\n]*+\n?")
    cells, end = [], rule.end()
    found = row.match(text, end)
    while found and "|" in found[0]:
        value = found[1].rstrip(" `*\r")
        if len(value) >= 6 and " " not in value and _stands_for_itself(value):
            cells.append((found.start(1), found.start(1) + len(value)))
        end = found.end()
        found = row.match(text, end)
    return end, cells


def _without_surroundings(value: str) -> str:
    """A bare value, less the punctuation of its sentence and the further parameters of its URL."""
    return re.split(r"&\w{1,40}=|</", value, maxsplit=1)[0].rstrip(".)]}|\\*")


def _is_credential(value: str, is_password: bool, quoted: bool) -> bool:
    if _is_placeholder(value) or "://" in value or value.startswith(("./", "../", "~/")):
        return False
    is_code = re.match(r"[&*]?[A-Za-z_][\w.:?!]{0,200}[(\[<{]|[A-Za-z_]+(?:(?:\.|::)[A-Za-z_]\w*)+$", value)
    if is_code and not quoted:
        return False
    if looks_random(value):
        return True
    # People choose passwords, so one need not look random.
    has_letter = any(character.isalpha() for character in value)
    return is_password and has_letter and bool(re.search(r"\d|[!@#$%^&+]\w|\w[!@#$%^&+]", value))


def _is_placeholder(value: str) -> bool:
    if value.startswith(("<", "{", "[", "(", "%(", "${", "$(")) or re.fullmatch(r"[$%][A-Za-z_]+\d?%?", value):
        return True
    is_constant = "_" in value and value.isupper() and value.lstrip("$").isidentifier()
    return is_constant or any(word in value.lower() for word in _PLACEHOLDERS)


def looks_random(value: str) -> bool:
    """Whether letters, capitals and digits take turns more often than they do in names and words."""
    if len(value) < 12:
        return False
    turns = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z]{2})|[a-z](?=[A-Z][a-z][A-Z])", value))
    return turns >= max(3, len(value) // 12)
