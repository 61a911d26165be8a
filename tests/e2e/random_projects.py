"""Seeded random MSBuild projects that mix conditions, inheritance, escaping, functions, imports and wildcards."""

import random
from xml.sax.saxutils import escape, quoteattr

PROPERTIES = ["Alpha", "Beta", "Gamma", "Delta"]
METADATA = ["Options", "Defs", "Extra"]
TYPES = ["CudaCompile", "Other"]
SOURCES = ["a.cu", "b.cu", "main.cpp", "src/c.cu", "src/deep/d.cu", "src/deep/e.cpp"]
PATTERNS = [*SOURCES, "*.cu", "src/**/*.cu", "**/?.c*", "src\\c.cu", "absent.cu", "src/*/*.*", "x%3By.cu", "a.cu;b.cu"]
WORDS = [
    "a",
    "B",
    "sm_86",
    "x y",
    ";",
    "%3B",
    "%24(Alpha)",
    "%40",
    "%25",
    "%zz",
    "1",
    "0x10",
    "1.50",
    "true",
    "On",
    "é",
]
NUMBERS = ["1", "16", "0x10", "1.5", "12.10", "12.9", "-3", "12.4.1", "1.2.3.4", "12"]
METHODS = [
    "Replace('a', 'b;c')",
    "Replace(`;`, ` `)",
    "Trim()",
    "TrimEnd('a')",
    "TrimStart('1')",
    "Length",
    "Contains('a')",
    "StartsWith('sm')",
    "EndsWith('$(Platform)')",
    "Split(';').Length",
    "Split(';')[0]",
    "PadLeft(6, '0')",
    "Trim().Equals('B')",
]
STATIC_CALLS = [
    "[MSBuild]::ValueOrDefault('$({p})', 'none')",
    "[MSBuild]::Escape($({p}))",
    "[MSBuild]::Unescape('$({p})')",
    "[MSBuild]::Add(2, 40)",
    "[MSBuild]::Divide(7, 2)",
    "[MSBuild]::Multiply(1.5, 3)",
    "[MSBuild]::VersionLessThan('12.9', 'v12.10')",
    "[MSBuild]::EnsureTrailingSlash('x$(Configuration)')",
    "[MSBuild]::NormalizePath('$(MSBuildThisFileDirectory)', '..', 'x')",
    "[System.IO.Path]::Combine('x', '$(Platform)', 'y.cu')",
    "[System.IO.Path]::GetFileNameWithoutExtension('$(MSBuildThisFileFullPath)')",
    "[System.String]::Format('{{0}}-{{1}}', '$({p})', 'z')",
    "[System.String]::IsNullOrEmpty('$({p})')",
    "[System.String]::Copy('$(Configuration)').ToUpper().Substring(1, 3)",
]


class RandomProject:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, make, most, separator=""):
        return separator.join(make() for _ in range(self.random.randint(0, most)))

    def name(self, names):
        name = self.pick(*names)
        return self.pick(name, name, name.upper())

    def piece(self, metadata):
        name = self.name(PROPERTIES)
        return self.pick(
            self.pick(*WORDS),
            self.pick(*WORDS),
            f"$({name})",
            f"$({self.pick('Configuration', 'Platform', 'MSBuildThisFile', 'MSBuildProjectName')})",
            f"$({name}.{self.pick(*METHODS)})",
            f"$({self.pick(*STATIC_CALLS).format(p=name)})",
            *[f"%({self.name(metadata)})" for _ in range(3) if metadata],
        )

    def value(self, metadata=()):
        text = escape(self.some(lambda: self.piece(metadata), 3, self.pick("", ";", " ")))
        return self.pick(text, text, text, f"{text}<!-- note -->;z", f"<![CDATA[{text}]]>")

    def test(self, metadata, depth=0):
        def inner():
            return self.test(metadata, depth + 1)

        if depth < 2 and self.random.random() < 0.4:
            return self.pick(f"({inner()} and {inner()})", f"({inner()} Or {inner()})", f"!({inner()})")
        equality = self.pick("==", "!=", " == ")
        operand = self.piece(metadata).replace("'", "`")
        return self.pick(
            f"'$(Configuration)|$(Platform)'{equality}'{self.pick('debug|x64', 'Release|Win32')}'",
            f"'{operand}'{equality}'{self.pick('', *WORDS)}'",
            f"$({self.name(PROPERTIES)}){equality}''",
            f"{self.pick(*NUMBERS)} {self.pick('<', '<=', '>', '>=', '==')} '{self.pick(*NUMBERS)}'",
            f"Exists('{self.pick('a.cu', 'src', 'absent', 'one.props', 'two.props', '', 'a.cu;b.cu')}')",
            f"HasTrailingSlash('$({self.pick('MSBuildThisFileDirectory', 'MSBuildProjectDirectory')})')",
            self.pick("true", "'off'", "!no", "$(Platform.Contains('64'))"),
        )

    def condition(self, metadata=()):
        return f" Condition={quoteattr(self.test(metadata))}" if self.random.random() < 0.35 else ""

    def element(self, name, content, attributes=""):
        return f"<{name}{attributes}>{content}</{name}>\n"

    def property(self):
        return self.element(self.name(PROPERTIES), self.value(), self.condition())

    def metadata(self):
        value = self.value([*METADATA, *METADATA, "Filename", "Extension"])
        return self.element(self.name(METADATA), value, self.condition(METADATA))

    def definition(self):
        return self.element(self.name(TYPES), self.some(self.metadata, 3), self.condition())

    def item(self):
        kind, pattern = self.pick(*TYPES), self.pick(*PATTERNS)
        if self.random.random() < 0.15:
            return self.element(kind, "", f' Remove="{pattern}"{self.condition()}')
        operation = self.pick(
            f'Include="{pattern}"',
            f'Include="{pattern};$(Platform).cu" Extra="%3B$(Alpha)"',
            f'Include="**/*.c*" Exclude="{pattern}"',
            f'Include="@({self.pick(*TYPES)})"',
            f'Update="{pattern}"',
        )
        return self.element(kind, self.some(self.metadata, 2), f" {operation}{self.condition()}")

    def group(self):
        name, member = self.pick(
            ("PropertyGroup", self.property), ("PropertyGroup", self.property), ("ItemGroup", self.item)
        )
        return self.element(name, self.some(member, 3), self.condition())

    def choice(self):
        branches = [self.element("When", self.group(), f" Condition={quoteattr(self.test(()))}") for _ in range(2)]
        return self.element("Choose", "".join(branches) + self.element("Otherwise", self.group()))

    def part(self, sheets):
        return self.pick(
            self.group,
            self.group,
            self.choice,
            lambda: self.element("ItemDefinitionGroup", self.some(self.definition, 2), self.condition()),
            lambda: self.element("Import", "", f' Project="{self.pick(*sheets)}"{self.condition()}'),
        )()

    def script(self, sheets, parts, start=""):
        return f"<Project>\n{start}{''.join(self.part(sheets) for _ in range(parts))}</Project>\n"

    def files(self):
        """Every property is assigned somewhere, so that none is left to the environment."""
        start = (
            '<ItemGroup><ProjectConfiguration Include="Debug|x64" /><ProjectConfiguration Include="Release|Win32" />'
        )
        start += f'</ItemGroup>\n<PropertyGroup Condition="false">{"".join(f"<{name} />" for name in PROPERTIES)}'
        return dict.fromkeys(SOURCES, "") | {
            "App.vcxproj": self.script(
                ["one.props", "sheets\\two.props", "sheets/*.props"], 14, start + "</PropertyGroup>\n"
            ),
            "one.props": self.script(["sheets/two.props", "one.props"], 4),
            "sheets/two.props": self.script(["../one.props", "$(MSBuildThisFileDirectory)Three.props"], 4),
            "sheets/Three.props": self.script(["none*.props"], 3),
        }
