"""Reads a crate's modules from its source: what each defines, imports and mentions. Test code is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TOKEN = re.compile(
    r"""
      (?P<ignored> \s+ | //[^\n]* | b?'(?:\\.[^']*|[^\\'])' )
    | (?P<comment> /\* )
    | [bc]?r(?P<hashes>\#*)".*?"(?P=hashes)
    | [bc]?"(?:\\.|[^\\"])*"
    | '?\w+ | :: | \.\. | .
    """,
    re.VERBOSE | re.DOTALL,
)
COMMENT_EDGE = re.compile(r"/\*|\*/")
OPENING = {"(", "[", "{"}
CLOSING = {")", "]", "}"}
DEFINING_WORDS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}


@dataclass(frozen=True)
class Token:
    text: str
    line: int


@dataclass(frozen=True)
class RustPath:
    """A path as it is written, such as `super::report::Table`."""

    segments: tuple[str, ...]
    line: int

    def __str__(self) -> str:
        return "::".join(self.segments)


@dataclass(frozen=True)
class Use:
    """One name that a `use` brings in. The name of a glob is `*`."""

    name: str
    path: RustPath
    is_public: bool


@dataclass(eq=False)
class Module:
    name: str
    file: Path
    # Where the files of its `mod x;` declarations are.
    folder: Path
    parent: "Module | None"
    children: list["Module"] = field(default_factory=list)
    definitions: set[str] = field(default_factory=set)
    uses: list[Use] = field(default_factory=list)
    # Every path and bare name in its code, outside `use`.
    mentions: list[RustPath] = field(default_factory=list)

    def with_descendants(self) -> Iterator["Module"]:
        yield self
        for child in self.children:
            yield from child.with_descendants()


def tokenize(source: str) -> list[Token]:
    """Drops comments and character literals. A string stays one token, so nothing in it is read as code."""
    tokens = []
    position = 0
    line = 1
    while match := TOKEN.match(source, position):
        end = match.end()
        if match["comment"]:
            end = end_of_comment(source, position)
        elif not match["ignored"]:
            tokens.append(Token(match[0], line))
        line += source.count("\n", position, end)
        position = end
    return tokens


def end_of_comment(source: str, start: int) -> int:
    """Rust's block comments nest."""
    depth = 0
    for edge in COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(source)


class Parser:
    """Fills in a module from its file's tokens. It knows only as much of Rust as finding paths takes."""

    def __init__(self, file: Path) -> None:
        self.tokens = tokenize(file.read_text(encoding="utf-8"))
        self.position = 0

    def peek(self, offset: int = 0) -> str:
        index = self.position + offset
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def take(self) -> str:
        text = self.peek()
        self.position += 1
        return text

    def read_body(self, module: Module) -> None:
        """Reads to the end of the file, or past the brace that closes an inline module."""
        depth = 0
        attributes = ""
        while text := self.peek():
            if text == "#" and self.peek(1) == "[":
                attribute = self.peek_attribute()
                attributes += attribute
                if re.match(r"\[cfg\((all\()?test\b", attribute):
                    self.skip_item()
                    attributes = ""
                    continue
            if text in (";", "{", "}"):
                attributes = ""

            if text == "use" and self.peek(1) != "<":
                self.read_use(module)
            elif text == "mod" and self.peek(2) in (";", "{"):
                self.read_mod(module, attributes)
                attributes = ""
            elif text.isidentifier() and self.peek(-1) not in (".", "::"):
                if depth == 0 and self.is_at_defined_name():
                    module.definitions.add(text)
                self.read_mention(module)
            else:
                self.take()
                if text == "{":
                    depth += 1
                elif text == "}":
                    depth -= 1
                if depth < 0:
                    return

    def is_at_defined_name(self) -> bool:
        return self.peek(-1) in DEFINING_WORDS or (self.peek(-2), self.peek(-1)) == ("macro_rules", "!")

    def peek_attribute(self) -> str:
        """The text after `#`, without spaces. Its tokens are not consumed, since an attribute may hold paths."""
        start = self.position
        self.take()
        self.skip_group()
        text = "".join(token.text for token in self.tokens[start + 1 : self.position])
        self.position = start
        return text

    def skip_group(self) -> None:
        """Skips from an opening bracket past its partner."""
        self.take()
        while self.peek() and self.peek() not in CLOSING:
            if self.peek() in OPENING:
                self.skip_group()
            else:
                self.take()
        self.take()

    def skip_item(self) -> None:
        while (text := self.peek()) and text not in CLOSING:
            if text in OPENING:
                self.skip_group()
            else:
                self.take()
            if text in (";", "{"):
                return

    def read_mention(self, module: Module) -> None:
        line = self.tokens[self.position].line
        segments = [self.take()]
        while self.peek() == "::" and self.peek(1).isidentifier():
            self.take()
            segments.append(self.take())
        is_field_or_parameter = len(segments) == 1 and self.peek() == ":"
        if not is_field_or_parameter:
            module.mentions.append(RustPath(tuple(segments), line))

    def read_use(self, module: Module) -> None:
        # `pub use`, or `pub(crate) use`.
        is_public = self.peek(-1) in ("pub", ")")
        self.take()
        for name, path in self.read_use_tree(()):
            module.uses.append(Use(name, path, is_public))

    def read_use_tree(self, prefix: tuple[str, ...]) -> Iterator[tuple[str, RustPath]]:
        """Yields each name that the tree brings in, with its whole path."""
        line = self.tokens[self.position].line
        segments = prefix
        while self.peek() == "::" or (self.peek().isidentifier() and self.peek() != "as"):
            segment = self.take()
            if segment != "::":
                segments += (segment,)

        if self.peek() == "{":
            while self.take() in ("{", ",") and self.peek() != "}":
                yield from self.read_use_tree(segments)
            if self.peek(-1) != "}":
                self.take()
        elif self.peek() == "*":
            yield self.take(), RustPath(segments, line)
        elif segments:
            if len(segments) > 1 and segments[-1] == "self":
                segments = segments[:-1]
            name = segments[-1]
            if self.peek() == "as":
                self.take()
                name = self.take()
            yield name, RustPath(segments, line)

    def read_mod(self, parent: Module, attributes: str) -> None:
        self.take()
        name = self.take()
        named_paths = re.findall(r'\bpath="([^"]+)"', attributes)
        if self.take() == "{":
            folder = parent.folder / (named_paths[0] if named_paths else name)
            child = Module(name, parent.file, folder.resolve(), parent)
            parent.children.append(child)
            self.read_body(child)
        else:
            parent.children += read_declared_module(parent, name, named_paths)


def read_declared_module(parent: Module, name: str, named_paths: list[str]) -> list[Module]:
    """Reads `mod name;`. With `cfg_attr(…, path = …)` it has a file for each configuration."""
    is_inline = parent.parent is not None and parent.parent.file == parent.file
    base = parent.folder if is_inline else parent.file.parent
    modules = []
    for file in (parent.folder / f"{name}.rs", parent.folder / name / "mod.rs"):
        if file.is_file():
            modules.append(Module(name, file, parent.folder / name, parent))
    for path in named_paths:
        file = (base / path).resolve()
        modules.append(Module(name, file, file.parent, parent))
    if not modules:
        raise FileNotFoundError(f"{parent.file} declares the module {name}, which has no file")
    for module in modules:
        Parser(module.file).read_body(module)
    return modules


def read_root(file: Path) -> Module:
    """Reads a library or a binary, with all the modules that it declares."""
    root = Module("crate", file, file.parent, None)
    Parser(file).read_body(root)
    return root
