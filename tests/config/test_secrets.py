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
    ("dotenv", "REDIS_AUTH=§"),
    ("dotenv", "GITHUB_PAT=§"),
    ("yaml", "授权码: §"),
    ("yaml", "common: &shared §\ndb:\n  password: *shared"),
    ("json", '{"url": "postgres:\\/\\/app:§@db\\/shop"}'),
    ("python", 'password, user = "§", "ann"'),
    ("python", 'user, password = name, "§"'),
    ("go", 'user, pass, host := "ann", "§", "db"'),
    ("javascript", 'const [user, password] = ["ann", "§"];'),
    ("java", 'DriverManager.getConnection(url, "ann", "§");'),
    ("dotenv", "URL=smtp://ann@example.org:§@mail.example.org:587/a@b"),
    ("dotenv", "A=${DB_PASSWORD:-${OTHER:-§}}"),
    ("properties", "url=jdbc:oracle:thin:ann/§@db:1521/main"),
    ("properties", "数据库.密码=§"),
    ("ini", "//registry.example.org/:_authToken=§"),
    ("ini", 'db {\n  password = "§"\n}'),
    ("ini", "[db]\npassword = §\nport = 1"),
    ("toml", 'db = { user = "ann", password = "§" }'),
    ("toml", "password = '''§'''"),
    ("toml", '[[env]]\nname = "DB_PASSWORD"\nvalue = "§"\n[[env]]\nvalue = "kept"'),
    ("toml", '"邮箱口令" = "§"'),
    ("json", '{"password":\n  "§", "a": "kept"}'),
    ("json", '[{"value": "§", "type": "text", "name": "DB_PASSWORD"}, {"value": "kept"}]'),
    ("json", '{"name": "DB_PASSWORD", "tags": ["a"], "value": "§"}'),
    ("json", '{"password": {"type": "string", "default": "§"}}'),
    ("json", '{"args": ["--password", "§", "--port"]}'),
    ("json", '{"kind": "Secret", "data": {"URL": "§"}}'),
    ("json", '{"body": "{\\"password\\": \\"§\\"}"}'),
    ("yaml", "- name: DB_PASSWORD\n  # why\n  type: text\n  value: '§'\n- value: kept"),
    ("yaml", "- value: kept\n  name: A\n- value: §\n# why\n  name: DB_PASSWORD\n- value: kept"),
    ("yaml", "- {name: DB_PASSWORD, value: §}"),
    ("yaml", "password:\n  §\nport: 1"),
    ("yaml", "password: &main !!str §"),
    ("yaml", "password: >- # why\n  §\n\n  §\nport: 1"),
    ("yaml", "args:\n- --password\n- §\n- --port"),
    ("yaml", "args: [run, --password, §]"),
    ("yaml", "command: run --requirepass § --port 1"),
    ("yaml", "data:\n  URL: §\n  b.conf: |\n    §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  A: kept"),
    ("yaml", "密码: §"),
    ("xml", "<p><name>a.password</name><!-- why --><about>Ours</about><value>§</value></p><value>kept</value>"),
    ("xml", "<p><value>§</value>\n<name>a.password</name></p>"),
    ("xml", '<property name="password"><value>§</value></property>'),
    ("xml", '<entry key="password">§</entry>'),
    ("xml", "<password>\n  <![CDATA[§]]>\n</password>"),
    ("xml", "<key>ApiToken</key>\n<string>§</string>"),
    ("xml", "<登录密码>§</登录密码>"),
    ("kconfig", 'config WIFI_PSK\n  default "§" if A\n  default "§"\nconfig B\n  default "kept"'),
    ("sql", "insert into a (`name`, `password`, at) values ('x, y', '§', now()),\n('kept', md5('§'), 1);"),
    ("python", 'PASSWORD = (\n    "§"\n    "§"\n)\nUSER = "kept"'),
    ("python", 'password = os.environ.get("DB_PW", "§")'),
    ("python", 'password = "§" if debug else read("kept")'),
    ("python", 'secret_key: SecretStr = Field(default="§", title="kept")'),
    ("python", 'add_argument("--password", "-p", help="kept, (too)", default="§")'),
    ("python", 'A = """\nDB_PASSWORD=§\n"""'),
    ("c", '#define WIFI_PASSWORD \\\n    "§"'),
    ("c", 'wifi_t a = {.ssid = "kept", .password = "§"};'),
    ("cpp", 'const char PASSWORD[] PROGMEM = R"(§)";'),
    ("cpp", 'std::string password{"§"};'),
    ("csharp", 'public string? Password { get; init; } = @"§";'),
    ("csharp", 'var a = config["Db:Password"] ?? "§";'),
    ("java", 'String password = "§"\n    + "§";'),
    ("java", '@Value("${db.password:§}")'),
    ("java", 'builder().apiKey("§")'),
    ("go", 'Password string `json:"pw" default:"§"`'),
    ("go", 'A string `env:"DB_PASSWORD,default=§"`'),
    ("go", "const secret = `§\n§`"),
    ("go", 'Config{Password: []byte("§"), User: "kept"}'),
    ("rust", 'let token = env::var("T").unwrap_or_else(|_| "§".into());'),
    ("shell", "mysql -u ann -p'§' shop"),
    ("shell", "PGPASSWORD=§ psql"),
    ("shell", "mosquitto_pub -u ann \\\n  -P § -t a"),
    ("text", 'variable "api_token" {\n  validation {\n    a = b(c)\n  }\n  default = "§"\n}'),
    ("text", "password = <<EOT\n§\nEOT"),
    ("text", "$db['password'] = '§';"),
    ("text", "'password' => env('DB_PW', '§'),"),
    ("text", 'val password: String = "§"'),
    ("text", "# Ours\nmachine a.example.org\n  login ann\n  password §\ndefault login bo password §"),
    ("text", "# Ours\n*:*:shop:ann:§\ndb:5432:*:bo:§"),
    ("text", '"ann" "§"'),
    ("text", 'name,password,role\n"Ann, B",§,kept'),
    ("yaml", "- ParameterKey: DbPassword\n  ParameterValue: §"),
    ("ini", "password =\n  §\nport = 1"),
    ("xml", '<Password value="§"/>'),
    ("xml", '<db password="§\n§"/>'),
    ("sql", "create user ann identified by §;"),
    ("sql", "CREATE LOGIN ann WITH PASSWORD = N'§'"),
    ("c", 'const char *password = /* why */ "§" "§";'),
    ("csharp", 'string Password\n{\n    get; set;\n} = "§";'),
    ("go", 'A string `envDefault:"§" env:"DB_PASSWORD"`'),
    ("rust", '#[arg(long, default_value = "§")]\npassword: String,'),
    ("markdown", "    machine a.example.org login ann password §"),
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
    ("markdown", "| User | Password |\n|---|---|\n| ann2024 | `§` |"),
    ("markdown", "默认密码为 §。"),
    ("json", '{"auths": {"a.example.org": {"auth": "§"}}}'),
    ("yaml", "require_pass: §"),
    ("yaml", "passwords:\n  ann: §\n  min_length: 12"),
    ("c", 'strcpy(config.password, "§");'),
]
WHOLE_VALUES = [
    "a/b+c=",
    "p@ss#w0rd",
    "Grüße",
    "芝麻开门",
    "90417263",
    "$uper5afe",
    "{plain}tulip",
    "%d!tulip7",
    "(tulip)7",
    "tu;lip&7",
]
PHRASES = ["our secret tulip", "Blüte im Mai.", "tulip #7"]
DELIMITED = [
    ("properties", "db.password=§\na=1"),
    ("dotenv", 'DB_PASSWORD="§" # why'),
    ("yaml", "password: '§'"),
    ("yaml", '- "DB_PASSWORD=§"'),
    ("ini", "password = §\na = 1"),
    ("toml", 'password = "§"'),
    ("json", '{"password": "§"}'),
    ("xml", "<password>§</password>"),
    ("xml", '<db password="§"/>'),
    ("python", 'PASSWORD = "§"'),
    ("shell", "export DB_PASSWORD='§'"),
]
UNQUOTED = [
    ("dotenv", "DB_PASSWORD=§"),
    ("dotenv", "URL=postgres://ann:§@db:5432/shop"),
    ("dotenv", "URL=redis://:§@cache"),
    ("log", "12:00 DB_PASSWORD=§ A=1"),
]
KEPT = [
    ("dotenv", "LED_PIN=13\nSORT_KEY=created\nTOKEN_ALGORITHM=HmacSHA256\nKEY_CURVE=secp256r"),
    ("c", "#define WIFI_PASSWORD CONFIG_ESP32_PASSWORD\n#define RESET_PIN 0x1000"),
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
    ("toml", "token_ttl = 300\npassword_min_length = 12\nauth = true\ntoken = 300"),
    ("yaml", "auth: keycloak\nsmtp_auth: cram-md5\nclient_auth: need\nproxy_auth: oauth2\ncredentials: a/b.json"),
    ("yaml", "auth:\n  timeout: 30\n  method: oauth2\nsecret:\n  secretName: web-tls2\npassword: !secret db\nb: 1"),
    ("yaml", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}\n- name: A\n  value: b"),
    ("yaml", "password: *shared\ntoken: '{{ a | b }}'\nimage: docker://a:1@sha256:ab\n密码长度: 12"),
    ("properties", "error.bad.password=That password is wrong\ndb.password=@db.password@\na.token=${a}-${b}"),
    (
        "python",
        'password = os.environ["S3_PASSWORD"]\ntoken = config.get("oauth2", "token")\nsecret = input("Yours: ")',
    ),
    ("python", 'password = Field(max_length=1280, label="Yours")\nif not token:\n    """Why."""'),
    ("c", "#define ERR_BAD_PASSWORD 1045\n#define PASS 2\n#define PASSWORD_LENGTH 1024"),
    ("go", 'Password string `json:"password" env:"DB_PASSWORD"`\nPort int `default:"5432"`'),
    ("shell", 'PASSWORD=$(cat a.txt)\nTOKEN="$1"\nmysql -p shop\ndocker run -u 1000:1000 -p 80:80 a\nmkdir -p a1b2c3'),
    ("markdown", "密码为空时，使用 `token`。See http://a.example.org:80/@ann and postgres://db:5432/a?user=b@c.org"),
    ("log", "--- PASS: TestRetry (0.01s)"),
]


@pytest.mark.parametrize(
    ("format", "text", "secret"),
    [(*case, "swordfish") for case in HIDDEN]
    + [(*case, "zq7fake2pass91x") for case in HIDDEN + HIDDEN_WHEN_UNLIKE_A_WORD]
    + [(*case, "Tulipan2093") for case in HIDDEN]
    + [(*case, value) for case in DELIMITED + UNQUOTED for value in WHOLE_VALUES]
    + [(*case, value) for case in DELIMITED for value in PHRASES],
)
def test_only_the_secret_is_hidden(format, text, secret):
    lead = "" if format == "text" and "," in text else "# é😀İ\n"
    masked = mask_secrets(lead + text.replace(SECRET, secret), format)
    assert masked == lead + text.replace(SECRET, MASK * len(secret))


@pytest.mark.parametrize(
    ("format", "text", "masked"),
    [
        ("properties", "password=ab\\\n  cd\na=1", "password=••\\\n  ••\na=1"),
        ("dotenv", 'PASSWORD="ab\ncd"\nA=1', 'PASSWORD="••\n••"\nA=1'),
        ("dotenv", 'PASSWORD="ab\nA=1', "PASSWORD=•••\nA=1"),
        ("yaml", "password: ab\n  cd\na: 1", "password: ••\n  ••\na: 1"),
        ("ini", "password = ab\n  cd\na = 1", "password = ••\n  ••\na = 1"),
        ("shell", "PASSWORD='ab'\\''cd' run", "PASSWORD=•••••••••• run"),
        ("c", "#define WIFI_PASSWORD 90417263 // why", "#define WIFI_PASSWORD •••••••• // why"),
        ("c", "char aes_key[8] = {1,2,3,4,5,6,7,8};", "char aes_key[8] = {•••••••••••••••};"),
        ("python", "connect(password=904172, port=5432)", "connect(password=••••••, port=5432)"),
        ("json", '{"password": 904172, "a": 1}', '{"password": ••••••, "a": 1}'),
        ("json", '{"password": "' + "a b" * 3000 + '"}', '{"password": "' + MASK * 9000 + '"}'),
        ("text", "ann:$apr1$ab$cd", "ann:•••••••••••"),
    ],
    ids=lambda value: value[:20],
)
def test_a_value_ends_where_its_format_ends_it(format, text, masked):
    assert mask_secrets(text, format) == masked


@pytest.mark.parametrize(
    ("format", "text", "secret"),
    [
        *[("dotenv", f"{name}=§", "Tulipan2093") for name in ("MAPS_KEY", "PASSWORD_DB", "DB_PASSWORD_READONLY")],
        ("c", "#define WIFI_PASSWORD §", "Tulipan2093"),
        ("c", "#define BLE_PASSKEY §", "904172"),
        ("dotenv", "SIM_PIN=§", "9041"),
        *[("log", text, "0a1b" * 8) for text in ("saw dapi§", "saw SK§", "saw §-us7", "saw dp.pt.§")],
        ("log", f"saw M{'Tk4' * 7}Nj.§", "Ab1cde." + "aB3" * 9),
    ],
)
def test_a_value_that_looks_like_a_secret_is_hidden(format, text, secret):
    assert mask_secrets(text.replace(SECRET, secret), format) == text.replace(SECRET, MASK * len(secret))


def test_a_file_of_one_line_goes_by_its_name():
    assert mask_secrets("tulip\n", "text", "db_password.txt") == "•••••\n"
    assert mask_secrets("tulip\n", "text", "flower.txt") == "tulip\n"


@pytest.mark.parametrize(("format", "text"), KEPT)
def test_ordinary_text_stays(format, text):
    assert mask_secrets(text, format) == text


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        *[(prefix, "aB3" * 12) for prefix in ("ghp_", "glpat-", "xoxb-", "sk-", "sk_live_", "npm_", "AIza")],
        *[(prefix, "aB3" * 12) for prefix in ("gldt-", "hvs.CAES", "SG.", "lin_api_")],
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
