import random
import string

import pytest

from interlore_ci.text.secrets import MASK, mask_secrets

ALPHANUMERIC = string.ascii_letters + string.digits
# A line with a credential, and the length of its random part.
FORMS = {
    "Use ghp_{} for the bot.": 36,
    "(github_pat_{})": 82,
    "`sk-ant-api03-{}`": 90,
    "key AIza{}": 35,
    "xoxb-1234-{}": 24,
    "sk_live_{}": 24,
    "https://hooks.slack.com/services/T0/B0/{}": 24,
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}": 43,
    "postgres://app:{}@db.internal:5432/orders": 12,
    "redis://:p@{}@cache": 8,
    'curl -H "Authorization: Bearer {}" $URL': 40,
    '"authorization": "Basic {}=="': 30,
    'password = "{}7"': 9,
    "export DB_PASSWORD={}7": 9,
    "- **Password:** `{}!`": 9,
    '{{"clientSecret": "{}"}}': 40,
    "aws_secret_access_key: {}": 40,
    "GET /items?api_key={}&page=2": 40,
    "The password is {}7, for now.": 9,
    "The password for the admin user was set to **{}7**.": 9,
    "Log in with password `{}7` first.": 9,
    "mysql --password {}7 orders": 9,
    "curl -u admin:{}7 $URL": 9,
    "The API key is {}.": 40,
    "| Password | {}7 |": 9,
    "| User | Password | Note |\n|---|---|---|\n| app | none | old |\n| admin | `{}7` | new |": 9,
    "<tr><th>Password</th><td>{}7</td></tr>": 9,
    "Use ghp\\_{} for the bot.": 36,
    "https://{}@git.example.org/o/r.git": 40,
    "https://files.example.org/a?sv=1&sig={}": 40,
    "Server=db;AccountKey={}==;Port=1": 86,
    "-----BEGIN RSA PRIVATE KEY-----\r\n  {0}\r\n  {0}\r\n-----END RSA PRIVATE KEY-----": 64,
    '"-----BEGIN PRIVATE KEY-----\\n{0}\\n{0}\\n-----END PRIVATE KEY-----\\n"': 64,
}
ORDINARY = [
    "The password: required, and never logged.",
    'password = "changeme"',
    "password: ${DB_PASSWORD}",
    "password = os.environ['DB_PASSWORD']",
    "password: z.string().min(8)",
    "api_key = settings.oauth2_api_key",
    'API_KEY="<your-api-key>"',
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "Authorization: Bearer $ACCESS_TOKEN",
    "Authorization: Basic authentication is not allowed.",
    "Use bearer authentication everywhere.",
    "postgres://user:password@localhost:5432/db",
    "https://host:8443/@team and ssh://git@host:22/x",
    "A risk-assessment-for-2026-releases and sk-learn-compatible-estimators",
    "The password is required. The password is invalid, or the password is stored elsewhere.",
    "The password is Argon2id-hashed, and the token is base64url.",
    "| Password | 12-character minimum |",
    "connect(password=supplied)",
    "cache key: 3f9a1c7e5b2d4f6a8c0e",
    "Keys start with -----BEGIN PRIVATE KEY----- and must stay in the vault.",
    "İstanbul 密码 token: 不要记录",
]


@pytest.mark.parametrize("line", ORDINARY)
def test_ordinary_text_is_left_alone(line):
    assert mask_secrets(line) == line


@pytest.mark.parametrize("form", FORMS)
def test_a_credential_is_masked_wherever_it_stands_and_nothing_else_changes(form):
    chance = random.Random(form)
    for _ in range(50):
        secret = "".join(chance.choices(ALPHANUMERIC, k=FORMS[form]))
        before, after = ("\n".join(chance.sample(ORDINARY, 3)) for _ in range(2))
        text = f"{before}\n{form.format(secret)}\n{after}"

        masked = mask_secrets(text)

        assert secret[:8] not in masked and secret[-8:] not in masked
        assert masked.startswith(before + "\n") and masked.endswith("\n" + after)
        assert mask_secrets(masked) == masked


def test_only_the_credential_is_masked():
    assert mask_secrets("Use mysql://app:hunter2@db/orders.") == f"Use mysql://app:{MASK}@db/orders."


@pytest.mark.parametrize(
    "form",
    ["The password is {}.", "The password is `{}` today.", "**Password:** {}", "DB_PASSWORD={}", 'password: "{}"'],
)
@pytest.mark.parametrize("word", ["hunter2", "swordfish"])
def test_a_password_need_not_look_random(form, word):
    assert mask_secrets(form.format(word)) == form.format(MASK)


def test_every_line_break_is_kept_in_any_mixture():
    chance = random.Random(1)
    breaks = ["\n", "\r\n", "\r", "\x0c", "\u2028"]
    pieces = [*breaks, " ", '"', "password=", "://", "a:", "@b", "Bearer ", "ghp_", "eyJ", ".", "a1B2c3D4e5F6g7H8i9J0"]
    pieces += ["-----BEGIN PRIVATE KEY-----", "-----END", "\udcff"]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=20))
        masked = mask_secrets(text)
        assert [masked.count(each) for each in breaks] == [text.count(each) for each in breaks]
