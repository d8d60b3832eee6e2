import pytest

from ctx_lsp.text.secrets import MASK, mask_private_dotenv, mask_secrets

SECRET = "§"
"""Stands for the secret in the cases below."""
HIDDEN = [
    ("dotenv", "DB_PASSWORD=§"),
    ("dotenv", '# export API_TOKEN="§" # old'),
    ("dotenv", "URL=postgres://app:§@db/shop"),
    ("dotenv", "SECRET_KEY_BASE=§"),
    ("properties", "db.pass : §"),
    ("properties", "db.password=${DB:§}"),
    ("ini", "#requirepass §"),
    ("ini", "dsn = Server=a;Pwd=§;Port=1"),
    ("toml", "apiKey = '§'"),
    ("toml", 'api_keys = [\n  "§",\n  "§",\n]'),
    ("json", '{"clientSecret": "§", "a": 1}'),
    ("json", '{"name": "DB_PASSWORD", "value": "§"}'),
    ("yaml", "password: §  # why"),
    ("yaml", "db: {password: §, port: 1}"),
    ("yaml", "- DB_PASSWORD=§"),
    ("yaml", '- "DB_PASSWORD=§"'),
    ("yaml", "- name: DB_PASSWORD\n  value: §"),
    ("yaml", "private_key: |\n  §\n  §\nport: 1"),
    ("yaml", "passwords:\n- §\nport: 1"),
    ("yaml", "url: ${DB_PASSWORD:-§}"),
    ("xml", "<password>§</password>"),
    ("xml", "<!-- <db user='a' password='§'/> -->"),
    ("xml", '<add key="SmtpPassword" value="§"/>'),
    ("xml", '<add value="§" key="SmtpPassword"/>'),
    ("xml", "<name>ftp.password</name>\n<value>§</value>"),
    ("kconfig", 'config WIFI_PASSWORD\n  string "Password"\n  default "§"'),
    ("dockerfile", "ENV DB_PASSWORD §"),
    ("dockerfile", "ENV DB_PASSWORD=§ PORT=1"),
    ("sql", "INSERT INTO s VALUES (1, 'db.password', '§');"),
    ("sql", "CREATE USER a IDENTIFIED BY '§';"),
    ("python", 'PASSWORD: str = "§"'),
    ("python", 'os.getenv("DB_PASSWORD", "§")'),
    ("python", 'os.getenv("DB_PASSWORD") or "§"'),
    ("python", 'add_argument("--password", default="§")'),
    ("python", "# API_TOKEN=§"),
    ("c", '#define WIFI_PASSWORD "§"'),
    ("c", 'char password[] = "§";'),
    ("java", 'pool.setPassword("§");'),
    ("go", 'apiKey := "§"'),
    ("rust", 'const TOKEN: &str = "§";'),
    ("typescript", "const a = process.env.JWT_SECRET ?? '§';"),
    ("shell", "run --password § --port 1"),
    ("markdown", "Use `password=§` here"),
    ("go", 'const dsn = "root:§@tcp(db:3306)/shop"'),
    ("cpp", 'WiFi.begin(ssid, "§");'),
    ("log", "+ docker login -u ci -p § registry.example.org"),
    ("log", "+ sshpass -p '§' ssh board"),
    ("shell", "redis-cli -h cache -a § ping"),
    ("log", "12:00 GET /a?access_token=§&b=1"),
]
HIDDEN_WHEN_UNLIKE_A_WORD = [
    ("log", "12:00 login with password: § failed"),
    ("log", "Authorization: Bearer §"),
    ("log", "+ curl -u admin:§ example.org"),
    ("log", "+ mysql -p§ shop"),
    ("commit", "Rotate the password to §"),
    ("markdown", "| `DB_PASSWORD` | `§` |"),
    ("markdown", "数据库密码：§，请保密"),
    ("yaml", "password_of_bob: §"),
]
KEPT = [
    ("dotenv", "TOKEN_TTL=3600\nKEY_LENGTH=2048\nTOKEN_THROTTLE_RATE=5/min\nMAX_TOKEN=4096000"),
    ("dotenv", "PASSWORD_HASHER=pbkdf2_sha256\nRESET_PASSWORD=true\nDB_PASSWORD=${OTHER}\nPASSWORD=\nA=1"),
    ("yaml", "token: ${{ secrets.TOKEN }}\nclient_key: /etc/a.key\nkey: name\npassword:\n  min_length: 12"),
    ("yaml", "# password: the one that you chose\nurl: http://host:8080/a@b"),
    ("ini", "proxy_pass http://backend;\npassword_file /etc/passwords"),
    ("python", "password = get_password()\ndef f(password: str, token: Token = None): g(password=password)"),
    ("python", 'PASSWORD_KEY = "db.password"\nACCESS_TOKEN = "access_token"\nfields = ["password", "email"]'),
    ("python", 'BAD_PASSWORD = "Wrong password, try again"\nurl = f"?token={token}"'),
    ("java", 'String a = "password=" + password + "&user=bob";'),
    ("go", 'Cookie{Name: "app-token", Value: c.token}'),
    ("typescript", "interface A { password: string }\nconst type = hide ? 'password' : 'plain';"),
    ("markdown", "The password is checked first. See the secret: nothing else matters."),
    ("log", "--- PASS: TestRetry (0.01s)"),
]


@pytest.mark.parametrize(
    ("format", "text", "secret"),
    [(*case, "swordfish") for case in HIDDEN]
    + [(*case, "zq7fake2pass91x") for case in HIDDEN + HIDDEN_WHEN_UNLIKE_A_WORD],
)
def test_only_the_secret_is_hidden(format, text, secret):
    assert mask_secrets("é😀İ\n" + text.replace(SECRET, secret), format) == "é😀İ\n" + text.replace(
        SECRET, MASK * len(secret)
    )


@pytest.mark.parametrize(("format", "text"), KEPT)
def test_ordinary_text_stays(format, text):
    assert mask_secrets(text, format) == text


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        *[(prefix, "aB3" * 12) for prefix in ("ghp_", "glpat-", "xoxb-", "sk-", "sk_live_", "npm_", "AIza")],
        ("AKIA", "AB12" * 4),
        ("eyJ", "abcdefgh.abcdefgh.abc"),
        ("-----BEGIN RSA PRIVATE KEY-----\n", "aB3" * 20),
    ],
)
def test_tokens_are_known_by_their_shape(prefix, rest):
    assert mask_secrets(f"saw {prefix}{rest}\n", "log") == f"saw {prefix}{MASK * len(rest)}\n"


def test_a_private_dotenv_keeps_keys_numbers_and_booleans():
    text = 'PORT=80\nDEBUG="true"\nHOST=db # ours\nDB_PASSWORD=123456\n# ask Bo\n#OLD=ab\nPEM="ab\ncd="\n'
    masked = 'PORT=80\nDEBUG="true"\nHOST=•• #•••••\nDB_PASSWORD=••••••\n#•••••••\n#OLD=••\nPEM="••\n•••"\n'
    assert mask_private_dotenv(text) == masked


@pytest.mark.parametrize(
    "text", ['docker login -u ci -p "$TOKEN"', "az login && ssh -p 2222 board", 'Sprintf("%s:%s@tcp(db)/shop")']
)
def test_a_command_without_a_written_secret_stays(text):
    assert mask_secrets(text, "shell") == text
