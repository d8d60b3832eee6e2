from tests.docs.reading import documented, sections

RST = """
    ========
    Settings
    ========

    .. setting:: RETRY_CODES

    RETRY_CODES
    -----------

    Default: ``[500, 503]``

    .. versionchanged:: 2.0
       The default is ``[500]``.

    Expiry
    ------

    .. setting:: FILE_DAYS
    .. setting:: IMAGE_DAYS

    For example::

        FILE_DAYS = 120

    The default value for both settings is 90 days.

    Reference
    ---------

    APP_PORT=<port>
        Where to listen.

        Default is 5432.

    .. confval:: pool_size
       :type: int
       :default: ``8``

    .. option:: -w <seconds>, --wait <seconds>

       How long. Defaults to 3.

    .. class:: Client(host, \\
                      retries=2)

       :param int retries: how often to try
          again (``2`` by default).

    ..
       hidden_key
           Default: 1
    """


def test_rst_directives_terms_and_fields():
    assert documented("rst", RST) == [
        "RETRY_CODES=[500, 503]",
        "FILE_DAYS=90 days",
        "IMAGE_DAYS=90 days",
        "APP_PORT=5432",
        "pool_size=8",
        "wait|w=3 seconds",
        "retries=2",
    ]


def test_rst_sections():
    assert sections("rst", RST)[:5] == [
        ("Settings", 1, 51),
        ("RETRY_CODES", 5, 13),
        ("Expiry", 15, 25),
        ("Reference", 27, 51),
        ("APP_PORT=<port>", 30, 33),
    ]


def test_rst_tables():
    text = """
        +---------+---------+
        | Name    | Default |
        +=========+=========+
        | ``a_b`` | 1       |
        +---------+---------+

        ======  ======  ======
        参数    说明    默认值
        ======  ======  ======
        c_d     超时    2
        ======  ======  ======

        .. list-table::
           :header-rows: 1

           * - Option
             - Default
           * - ``e_f``
             - ``3``
        """
    assert documented("rst", text) == ["a_b=1", "c_d=2", "e_f=3"]


def test_man_macros():
    text = r"""
        .TH SHOP 1
        .SH "ENVIRONMENT VARIABLES"
        .TP
        .B BATCH_SIZE
        How many orders\&.
        .br
        Default is 100 orders\&.
        .TP
        .B WATCHDOG
        Ping the supervisor\&.
        .br
        Enabled by default\&.
        .TP
        \fB\-m\fR, \fB\-\-proxy\-mode\fR=\fIMODE\fR
        The default is
        .BR http\-only .
        .PP
        \fBmax_wait\fR
        .RS 4
        Defaults to \-1.
        .RE
        .SH FILES
        .\" The default is 9.
        """
    assert documented("man", text) == ["BATCH_SIZE=100", "WATCHDOG=Enabled", "proxy-mode|m=http-only", "max_wait=-1"]
    assert sections("man", text)[:2] == [("ENVIRONMENT VARIABLES", 2, 21), ("BATCH_SIZE", 4, 8)]


def test_man_macros_that_alternate_fonts():
    assert documented("man", '.TP\n.BR \\-p ", " \\-\\-port " " \\fIN\\fP\nDefault: 80.') == ["port|p=80"]


def test_mdoc_macros():
    text = """
        .Sh DESCRIPTION
        .Bl -tag -width Ds
        .It Fl p , Fl -port Ar number
        Where to listen.
        The default is 25.
        .It Ic queue Cm max-age Ar days
        How long to keep mail.
        .Pp
        The default is
        .Cm 4 ,
        which suits most.
        .El
        The default is 9.
        """
    assert documented("man", text) == ["port|p=25", "max-age=4 days"]


def test_docbook():
    text = """
        <refentry><refsect1><title>Options &amp; keys</title><variablelist>
          <varlistentry>
            <term><option>save_interval</option> <replaceable>seconds</replaceable></term>
            <listitem><para>How often. Defaults to
              <replaceable>1800</replaceable>.</para></listitem>
          </varlistentry>
          <!-- <varlistentry><term>old_key</term></varlistentry> -->
          <varlistentry>
            <term><option>-k</option></term>
            <term><option>--keepalive</option></term>
            <listitem><para>Pings.</para><para>Defaults to 60 seconds.</para></listitem>
          </varlistentry>
          <varlistentry>
            <term><option>persist</option> [ true | false ]</term>
            <listitem><para>Half typed. Defaults to <literal>false</literal>.</para>
        """
    assert documented("docbook", text) == ["save_interval=1800 seconds", "keepalive|k=60 seconds", "persist=false"]
    assert [name for name, _, _ in sections("docbook", text)][:3] == [
        "Options & keys",
        "save_interval seconds",
        "-k, --keepalive",
    ]


def test_asciidoc():
    text = """
        == Options

        [#cache]
        *cache_size* (*APP_CACHE_SIZE*)::
            How much to keep.
        +
        The default is *5 GB*.

        `verbose`:: Say more. Defaults to `false`.

        The default is 9.

        ----
        == no heading
        ----

        [cols="2,1"]
        |===
        |Property
        |Default

        |`pool.size`
        |8
        |===
        """
    assert documented("asciidoc", text) == ["cache_size|APP_CACHE_SIZE=5 GB", "verbose=false", "pool.size=8"]
    assert [name for name, _, _ in sections("asciidoc", text)] == ["Options", "cache_size (APP_CACHE_SIZE)", "verbose"]
