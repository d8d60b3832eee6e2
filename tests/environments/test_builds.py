from ctx_lsp.analysis.environments.queries import values_named
from tests.environments.asking import check


def test_zephyr(project):
    check(
        project,
        """
        //- Kconfig
        rsource "drivers/Kconfig"
        config VANE_FAST
        \tbool "Fast"
        \tselect VANE_FILTER
        config VANE_FILTER
        \tbool "Filter"
        config VANE_PERIOD
        \tint "Period"
        \trange 10 500
        \tdefault 20 if BOARD_MAST
        \tdefault 100
        \thelp
        \t  default 7
        config VANE_BEACON
        \tint "Beacon"
        \tdepends on BT
        \tdefault 9
        config VANE_LOOP
        \tdef_bool VANE_LOOP
        choice
        \tprompt "Unit"
        \tdefault VANE_KNOTS
        config VANE_METRES
        \tbool "Metres"
        config VANE_KNOTS
        \tbool "Knots"
        endchoice
        source "Kconfig.zephyr"
        //- drivers/Kconfig
        if VANE_FILTER
        config VANE_TAPS
        \tint "Taps"
        \tdefault 8
        endif
        //- prj.conf
        CONFIG_VANE_FILTER=n
        CONFIG_MAIN_STACK_SIZE=2048
        //- CMakeLists.txt
        if(TRACED)
          list(APPEND EXTRA_CONF_FILE ${CMAKE_CURRENT_SOURCE_DIR}/traced.conf)
        endif()
        //- traced.conf
        CONFIG_LOG=y
        //- prj_bare.conf
        CONFIG_VANE_FILTER=y
        //- boards/buoy.conf
        CONFIG_VANE_FAST=y
        CONFIG_VANE_METRES=y
        CONFIG_BT=y
        CONFIG_VANE_PERIOD=9000
        //- boards/acme/mast/board.yml
        board:
          name: mast
          socs:
            - name: nrf52840
        //- boards/acme/mast/mast_defconfig
        CONFIG_MAIN_STACK_SIZE=1024
        //- boards/mast_nrf52840.conf
        CONFIG_BT=n
        """,
        """
        CONFIG_VANE_FILTER @ buoy = y
        VANE_FILTER @ mast = n
        CONFIG_VANE_TAPS @ buoy = 8
        CONFIG_VANE_TAPS @ mast = -
        CONFIG_VANE_TAPS @ bare = 8
        CONFIG_VANE_PERIOD @ mast = 20
        CONFIG_VANE_PERIOD @ buoy = 100
        CONFIG_VANE_KNOTS @ mast = y
        CONFIG_VANE_KNOTS @ buoy = n
        CONFIG_VANE_BEACON @ buoy = 9
        CONFIG_VANE_BEACON @ mast = -
        CONFIG_VANE_BEACON @ default = ?Kconfig
        CONFIG_VANE_LOOP @ buoy = ?Kconfig
        CONFIG_LOG @ mast = ?traced.conf
        CONFIG_BT @ default = ?Kconfig
        CONFIG_MAIN_STACK_SIZE @ mast = 2048
        """,
    )


def test_esp_idf(project):
    check(
        project,
        """
        //- main/Kconfig.projbuild
        menu "Bell"
            config BELL_PIN
                int "Pin"
                default 8 if IDF_TARGET_ESP32C3
                default 5
            config BELL_TUNE
                string "Tune"
                default "ding"
        endmenu
        //- sdkconfig.defaults
        CONFIG_BELL_TUNE="dong"
        //- sdkconfig.defaults.esp32c3
        CONFIG_FREERTOS_HZ=1000
        //- sdkconfig.defaults.esp32s3
        CONFIG_BELL_TUNE="chime"
        """,
        """
        CONFIG_BELL_PIN @ esp32c3 = 8
        CONFIG_BELL_PIN @ esp32s3 = 5
        CONFIG_BELL_PIN @ default = ?Kconfig.projbuild
        CONFIG_BELL_TUNE @ esp32c3 = dong
        CONFIG_BELL_TUNE @ esp32s3 = chime
        """,
    )


def test_platformio(project):
    check(
        project,
        """
        //- platformio.ini
        [env]
        monitor_speed = 9600
        build_flags = -DDIAL_STEPS=12 ; every build

        [large]
        build_flags =
            ${env.build_flags}
            -D DIAL_LARGE
            -D DIAL_NAME=\\"big\\" -DDIAL_FIXED=9

        [env:plain]
        [env:large]
        extends = large
        monitor_speed = 115200
        [env:own]
        build_flags = -DDIAL_KEY_COUNT=${sysenv.KEYS}
        [env:less]
        build_unflags = -DDIAL_STEPS=12
        [env:scripted]
        build_flags = !python flags.py
        [env:loop]
        build_flags = ${env:loop.build_flags}
        //- include/dial.h
        #ifndef DIAL_H
        #define DIAL_H
        #if !defined(DIAL_STEPS)
        #  define DIAL_STEPS 4 // few
        #endif
        #ifdef DIAL_LARGE
        #define DIAL_RADIUS 90
        #else
        #define DIAL_RADIUS 30
        #endif
        #ifdef ESP32
        #define DIAL_PIN 4
        #endif
        #define DIAL_FIXED 2
        #endif
        """,
        """
        DIAL_STEPS @ plain = 12
        DIAL_STEPS @ large = 12
        DIAL_STEPS @ own = 4
        DIAL_STEPS @ less = 4
        DIAL_STEPS @ scripted = ?platformio.ini
        DIAL_STEPS @ loop = ?platformio.ini
        DIAL_NAME @ large = big
        DIAL_NAME @ scripted = ?platformio.ini
        DIAL_NAME @ plain = -
        DIAL_RADIUS @ large = 90
        DIAL_RADIUS @ plain = 30
        DIAL_PIN @ plain = ?dial.h
        DIAL_FIXED @ large = 2
        DIAL_KEY_COUNT @ own = ?platformio.ini
        monitor_speed @ large = 115200
        monitor_speed @ plain = 9600
        """,
    )


def test_boards_that_share_an_answer_have_their_own_lines_and_follow_edits(project):
    project.write("""
        //- Kconfig
        config VANE_FAST
        \tbool "Fast"
        config VANE_PERIOD
        \tint "Period"
        \tdefault 20 if VANE_FAST
        \tdefault 100
        //- prj.conf
        CONFIG_VANE_FAST=y
        //- main.c
        int period = CONFIG_VANE_PERIOD;
    """)
    texts = ["", "CONFIG_VANE_FAST=n\n", "CONFIG_VANE_FAST=y\n", "CONFIG_VANE_PERIOD=7\n", "\nCONFIG_VANE_PERIOD=7\n"]
    for number, text in enumerate(texts * 2):
        project.write_file(f"boards/b{number}.conf", text)
    workspace = project.workspace()
    for path, text, first in (("main.c", "", "20"), ("main.c", "\n", "20"), ("boards/b0.conf", texts[1], "100")):
        workspace.set_buffer(path, text)
        with workspace.snapshot() as snapshot:
            together = values_named(snapshot, "CONFIG_VANE_PERIOD").in_force
            alone = [values_named(snapshot, "CONFIG_VANE_PERIOD", each.environment).in_force[0] for each in together]
        assert list(together) == alone
        assert [each.winner.value for each in together[:5]] == [first, "100", "20", "7", "7"]
