"""The one rule by which the browser reads a number that a reader types."""

import json

from mathlib.authoring import toolchain

READ = {
    "47%": 0.47, "47 %": 0.47, "1/2": 0.5, "−1 / 4": -0.25, "+40": 40, "−2": -2, "10 202": 10202,
    "10\u202f202,5": 10202.5, " 0,125 ": 0.125, ".5": 0.5, "1e−3": 0.001, "1,234,567": 1234567,
    "1,234.5": 1234.5,
}  # fmt: skip
REFUSED = [
    "",
    " ",
    "%",
    "-",
    "1/0",
    "1/",
    "/2",
    "1/2/3",
    "1 2",
    "10 20",
    "0x10",
    "Infinity",
    "1e999",
    "--2",
    "1,250",
]


def read(cases):
    script = (
        'import { readNumber } from "./browser/number.js";'
        "console.log(JSON.stringify(JSON.parse(process.argv[1]).map((each) => readNumber(...each))))"
    )
    command = [toolchain.node(), "--input-type=module", "-e", script, json.dumps(cases)]
    return json.loads(toolchain.run(command, toolchain.workspace()))


def test_the_usual_ways_to_write_a_number_are_read():
    assert dict(zip(READ, read([[text] for text in READ]), strict=True)) == READ


def test_what_is_no_number_or_could_be_two_is_refused():
    assert read([[text] for text in REFUSED]) == [None] * len(REFUSED)


def test_the_places_asked_for_settle_a_comma():
    assert read([["1,250", 0], ["1,250", 3]]) == [1250, 1.25]
