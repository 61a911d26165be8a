"""Makes random CMake scripts that CMake 3.18 and 4 both run without an error."""

import random

VARIABLES = ["a", "b", "c", "d", "e"]
WORDS = ["a", "b", "x", "ON", "off", "0", "1", "12", "7.5", "3.10.2", "sm_86", "Lib-NOTFOUND", "x/y.tar.gz", "-O3", "é"]
QUOTED = ['""', '"p q"', '"x;y;;z"', '"u\\;v"', '"t\\tb"', '" pad "', "[[r;${a}]]", "[=[\nk]]]=]"]
QUOTED += ['"q\\"r"', '"a\\\nb"', '"\\$\\{"']
PATTERNS = ["^[a-z]+", "([0-9]+)\\\\.([0-9]+)", "[^;x]$", "(a|sm)_?(8.)?", "x|y|1+", "[-.]", "^(.)(.*)$", "(O|o)[NFf]+"]
COMPARISONS = ["STREQUAL", "STRLESS", "EQUAL", "LESS", "GREATER_EQUAL", "VERSION_LESS", "VERSION_GREATER_EQUAL"]

# `record` notes a state as hexadecimal, so that it survives being passed around.
PRELUDE = """
function(record label)
  set(line "${label}")
  foreach(name a b c d e)
    if(DEFINED ${name})
      string(HEX "${${name}}" value)
      string(APPEND line "_x${value}")
    else()
      string(APPEND line "_unset")
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY recorded "${line}")
endfunction()
"""


class ScriptMaker:
    def __init__(self, seed, has_block):
        self.random = random.Random(seed)
        self.seed = seed
        self.has_block = has_block
        self.routines = []
        self.count = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self):
        return self.pick(*VARIABLES)

    def single(self):
        """Exactly one argument."""
        v, w = self.name(), self.name()
        return self.pick(self.pick(*WORDS), self.pick(*QUOTED), f'"${{{v}}}"', f'"<${{{v}}}|${{{w}}}>"')

    def values(self):
        v = self.name()
        some = [self.pick(self.single(), f"${{{v}}}", f"p${{{v}}}s", "m\\ n", "i;j", 'k="l m"') for _ in range(3)]
        return self.pick(" ", " # note\n", " #[[ ) ]] ").join(some[: self.random.randint(0, 3)])

    def condition(self, depth=0):
        left = self.pick(self.name(), self.single())
        if depth < 2 and self.random.random() < 0.4:
            parts = [self.condition(depth + 1) for _ in range(self.random.randint(2, 3))]
            joined = parts[0] + "".join(f" {self.pick('AND', 'OR')} {part}" for part in parts[1:])
            # CMake 3.18 groups a run of four or more operands otherwise than the current one does.
            bare = [joined] if self.has_block or depth == 0 else []
            return self.pick(*bare, f"({joined})", f"NOT ({joined})")
        return self.pick(
            left,
            f"NOT {left}",
            f"DEFINED {self.name()}",
            f"{left} {self.pick(*COMPARISONS)} {self.pick(self.name(), self.single())}",
            f'{left} MATCHES "{self.pick(*PATTERNS)}"',
            f"{left} IN_LIST {self.name()}",
        )

    def arithmetic(self, depth=0):
        if depth > 2 or self.random.random() < 0.3:
            return self.pick("0", "3", "17", "0x1F", "-4", "~2")
        left, right = self.arithmetic(depth + 1), self.arithmetic(depth + 1)
        operation = self.pick("+", "-", "*", "&", "|", "^")
        return self.pick(f"{left} {operation} {right}", f"({left}) {self.pick('/', '%', '<<', '>>')} 3 {operation} 5")

    def list_command(self):
        v, w = self.name(), self.name()
        selector = self.pick("", "AT 0 -1", "FOR 0 2 2", 'REGEX "[0-9]"')
        action = self.pick("TOUPPER", "STRIP", "APPEND _z", "PREPEND z_", 'REPLACE "[a-z]" "<\\\\0>"')
        on_three_or_more = self.pick(
            f"list(GET {v} 1 -1 {w})",
            f"list(INSERT {v} -2 n {self.values()})",
            f"list(REMOVE_AT {v} 0 -1)",
            f"list(SUBLIST {v} 1 {self.pick(1, 9, -1)} {w})",
            f"list(TRANSFORM {v} {action} {selector})",
            f"list({self.pick('POP_BACK', 'POP_FRONT')} {v} popped)\nset({w} ${{popped}})",
            f"list(SORT {v} {self.pick('', 'ORDER DESCENDING')})",
            f"list(REVERSE {v})",
            f"list(REMOVE_DUPLICATES {v})",
            f'list(FILTER {v} {self.pick("INCLUDE", "EXCLUDE")} REGEX "{self.pick(*PATTERNS)}")',
            f"list(REMOVE_ITEM {v} x {self.pick(*WORDS)})",
        )
        return self.pick(
            f"list(APPEND {v} {self.values()})",
            f"list(PREPEND {v} o {self.values()})",
            f"list(LENGTH {v} {w})",
            f"list(FIND {v} {self.single()} {w})",
            f"list(JOIN {v} {self.pick('+', '[[]]')} {w})",
            *[f"list(LENGTH {v} count)\nif(count GREATER 2)\n{on_three_or_more}\nendif()"] * 4,
        )

    def string_command(self):
        v, text, pattern = self.name(), self.single(), self.pick(*PATTERNS)
        return self.pick(
            f"string({self.pick('APPEND', 'PREPEND', 'CONCAT')} {v} {self.values()})",
            f"string({self.pick('TOUPPER', 'TOLOWER', 'STRIP', 'LENGTH', 'MAKE_C_IDENTIFIER')} {text} {v})",
            f"string(REPLACE {self.pick('x', '[[;]]', '[[ ]]', '1')} {self.single()} {v} {text} {self.values()})",
            f'string(REGEX {self.pick("MATCH", "MATCHALL")} "{pattern}" {v} {text})',
            f'string(REGEX MATCH "{pattern}" {v} {text})\nset({v} "${{CMAKE_MATCH_1}}:${{CMAKE_MATCH_2}}")',
            f'string(REGEX REPLACE "{pattern}" "(\\\\0)" {v} {text})',
            f"string(FIND {text} {self.pick('x', '1', '[[;]]')} {v} {self.pick('', 'REVERSE')})",
            f'string(SUBSTRING "ab${{{self.name()}}}" 1 {self.pick(0, 3, -1)} {v})',
            f"string(JOIN - {v} {self.values()})",
            f"string(REPEAT {text} 2 {v})",
            f"string(COMPARE {self.pick('LESS', 'EQUAL', 'NOTEQUAL', 'GREATER')} {text} {self.single()} {v})",
            f"string(CONFIGURE [[@a@+${{b}}]] {v} {self.pick('', '@ONLY', 'ESCAPE_QUOTES')})",
            f'string(GENEX_STRIP "k;$<$<CONFIG:Debug>:x>;l" {v})',
            f"get_filename_component({v} p/{self.pick(*WORDS)} {self.pick('NAME', 'EXT', 'NAME_WE', 'DIRECTORY')})",
            f"separate_arguments({v} UNIX_COMMAND [[-a 'b c' \"d e\" f\\ g]])",
        )

    def simple(self):
        v, w = self.name(), self.name()
        call = f"{self.pick(*self.routines)}({self.single()} {self.values()})" if self.routines else f"unset({v})"
        return self.pick(
            f"set({v} {self.values()})",
            f"SET({v} {self.values()})",
            f"set(which {w})\nset({v} ${{${{which}}}})",
            f'math(EXPR {v} "{self.arithmetic()}")',
            f'cmake_parse_arguments(p "x" "ON" "a;b" {self.values()} b {self.values()})\n'
            f'set({v} "${{p_x}}|${{p_ON}}|${{p_a}}|${{p_b}}|${{p_UNPARSED_ARGUMENTS}}")',
            f"unset({v})",
            call,
            self.list_command(),
            self.list_command(),
            self.string_command(),
            self.string_command(),
        )

    def statement(self, depth):
        if depth >= 2 or self.random.random() < 0.7:
            return self.simple()
        v, body = self.name(), self.block(depth + 1)
        jump = f"if({self.condition()})\n{self.pick('break', 'continue')}()\nendif()"
        items = self.pick(self.values(), f"IN LISTS {v} ITEMS {self.values()}", "RANGE 2", "RANGE 7 1 -3")
        turn = f"turn{depth}"
        return self.pick(
            f"if({self.condition()})\n{body}\nelseif({self.condition()})\n{self.simple()}\nelse()\nset({v} e)\nendif()",
            f'foreach(item {items})\nset({self.name()} "${{item}}")\n{jump}\n{body}\nendforeach()',
            f'set({turn} 0)\nwhile({turn} LESS 2)\nmath(EXPR {turn} "${{{turn}}}+1")\n{jump}\n{body}\nendwhile()',
            f"block(PROPAGATE {v})\n{body}\nendblock()" if self.has_block else body,
        )

    def block(self, depth, length=2):
        lines = []
        for _ in range(length):
            self.count += 1
            # Values are cut short, since loops would otherwise double them again and again.
            lines += [self.statement(depth), "shorten()", f"record(s{self.seed}_{self.count})"]
        return "\n".join(lines)

    def routine(self):
        name, v = f"routine_{self.seed}_{len(self.routines)}", self.name()
        body = self.block(2)
        self.routines.append(name)
        if self.random.random() < 0.5:
            return f'macro({name} first)\n{body}\nset({v} "${{ARGC}}")\nendmacro()'
        leave = f"if({self.condition()})\nreturn()\nendif()"
        result = f'set({v} "${{first}}/${{ARGC}}/${{ARGN}}" PARENT_SCOPE)'
        return f"function({name} first)\n{body}\n{leave}\n{result}\nrecord(end)\nendfunction()"

    def script(self):
        routines = [self.routine() for _ in range(2)]
        return "\n".join([*routines, *(f"set({v} {self.values()})" for v in VARIABLES), self.block(0, 12)]) + "\n"


SHORTEN = """
macro(shorten)
  foreach(name a b c d e)
    string(LENGTH "${${name}}" length)
    if(length GREATER 80)
      set(${name} long)
    endif()
  endforeach()
endmacro()
"""


def random_script(seed, has_block):
    """It leaves its states in the global property `recorded`."""
    return PRELUDE + SHORTEN + ScriptMaker(seed, has_block).script()
