"""Static checks that all text for players can be extracted and translated."""

import ast
import re
from io import BytesIO
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from scripts.extract_messages import REPOSITORY_ROOT, SOURCE_PATHS, TEMPLATE_PATH, build_template

MESSAGE_ARGUMENTS = {
    "gettext": slice(0, 1),
    "ngettext": slice(0, 2),
    "pgettext": slice(1, 2),
    "lazy_gettext": slice(0, 1),
    "gettext_noop": slice(0, 1),
}
DEFERRED_FUNCTIONS = ("lazy_gettext", "gettext_noop")
EXEMPT_PATHS = {
    "catalogue implementation": ("i18n/catalogue.py",),
    "operator output": (
        "bot/cli/", "bot/client/", "bot/runtime/configuration.py", "bot/runtime/logs.py", "bot/session/decoding.py",
        "games/core/replay.py", "games/core/simulation.py", "games/parlamentarium/scenario/definition.py",
    ),
    "simulated users": (
        "bot/demo/__init__.py", "bot/demo/determinism.py", "bot/demo/simulator.py", "bot/demo/transcript.py",
        "cogs/british/demo.py", "cogs/parlamentarium/demo.py",
    ),
    "HTML, HTTP headers and protocol errors": (
        "bot/demo/browser/markdown.py", "bot/demo/browser/security.py", "bot/demo/browser/server.py",
    ),
    "scenario content": (
        "games/british/scenario/rulebook.py",
        "games/parlamentarium/scenario/rulebook.py", "games/parlamentarium/scenario/chips_bill.py",
        "games/parlamentarium/scenario/water_bill.py",
    ),
    "time zone keys, and patterns for typed English": ("bot/ui/time_zones.py", "bot/ui/typed_times.py"),
    "patterns for stored English text": ("bot/services/format_1_erasure.py",),
}  # fmt: skip
EXEMPT_LITERALS = {
    "CSV headers": ("also played by", "first party", "last party", " attitude", "faction values", "info cards"),
    "stored keys and statistics keys": (":View Channel", "office "),
    "patterns for English text": ("this is the ", " room", " party", " use"),
    "names": ("Parlamentarium", "`/play ", "play ", "Rulings: "),
}
ENGLISH_PATTERN = re.compile(r"\b[A-Za-z][a-z]+,? [a-z]+\b|(?<!-)\b(No|[A-Z][a-z]{2,})\b|^ [a-z]{2,}\b|\b[a-z]{2,} $")


@pytest.fixture(scope="module")
def syntax_trees():
    return {path.relative_to(REPOSITORY_ROOT).as_posix(): ast.parse(path.read_bytes()) for path in SOURCE_PATHS}


def is_catalogue_call(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in MESSAGE_ARGUMENTS


def list_call_problems(call):
    """Return the reasons why the catalogue call `call` cannot be extracted or would fail to format."""
    arguments = call.args[MESSAGE_ARGUMENTS[call.func.id]]
    if not all(isinstance(argument, ast.Constant) for argument in arguments):
        return ["the message id is not a string literal"]
    fields = [field for argument in arguments for field in Formatter().parse(argument.value) if field[1] is not None]
    problems = [
        f"field {name!r} is not a plain name"
        for _, name, format_spec, conversion in fields
        if not name.isidentifier() or format_spec or conversion
    ]
    expected = {name for _, name, _, _ in fields} - ({"count"} if call.func.id == "ngettext" else set())
    actual = {keyword.arg for keyword in call.keywords}
    if call.func.id not in DEFERRED_FUNCTIONS and None not in actual and not expected <= actual:
        problems.append(f"no value for {sorted(expected - actual)}")
    return problems


def iter_import_time_calls(node):
    """Yield the calls under `node` that translate a message when the module is imported."""
    if is_catalogue_call(node) and node.func.id not in DEFERRED_FUNCTIONS:
        yield node
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    for child in [node.args, *getattr(node, "decorator_list", [])] if is_function else ast.iter_child_nodes(node):
        yield from iter_import_time_calls(child)


def iter_untranslated_strings(node):
    """Yield the English literals under `node`, other than docstrings, annotations, logs and internal errors."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.arg():
            return
        case ast.Assign([ast.Name("__all__" | "CONSTITUENCY_NAMES" | "computer_names")]):
            return
        case ast.Call(ast.Attribute(ast.Name("log" | "re"))):
            return
        case ast.Call(ast.Name(name)) if name in ("TypeVar", "ParamSpec") or (
            name.endswith("Error") and name != "UserError"
        ):
            return
        case ast.Constant(str(value)) if ENGLISH_PATTERN.search(value):
            yield node
    annotations = [getattr(node, field, None) for field in ("annotation", "returns")]
    for child in ast.iter_child_nodes(node):
        if child not in annotations and not (is_catalogue_call(node) and isinstance(child, ast.Constant)):
            yield from iter_untranslated_strings(child)


def test_template_has_every_message():
    template = build_template()
    assert TEMPLATE_PATH.read_bytes() == template, "i18n/messages.pot is out of date: run `make messages`"
    assert read_po(BytesIO(template)).get("{count} day").pluralizable


def test_each_call_has_literal_id_and_value_for_each_field(syntax_trees):
    problems = [
        f"{path}:{node.lineno}: {problem}"
        for path, tree in syntax_trees.items()
        if path != "i18n/catalogue.py"
        for node in filter(is_catalogue_call, ast.walk(tree))
        for problem in list_call_problems(node)
    ]
    assert problems == []


def test_no_message_is_translated_at_import_time(syntax_trees):
    calls = [f"{path}:{call.lineno}" for path, tree in syntax_trees.items() for call in iter_import_time_calls(tree)]
    assert calls == []


def test_no_english_literal_bypasses_catalogue(syntax_trees):
    literals = [
        f"{path}:{node.lineno}: {node.value!r}"
        for path, tree in syntax_trees.items()
        if not any(path.startswith(prefixes) for prefixes in EXEMPT_PATHS.values())
        for node in iter_untranslated_strings(tree)
        if not any(node.value in values for values in EXEMPT_LITERALS.values())
    ]
    assert literals == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('ButtonSpec("Back", route)', ["Back"]),
        ('raise UserError(f"{name} has no seat")', [" has no seat"]),
        ('gettext("To {name}", name=name or "Nobody")', ["Nobody"]),
        ('raise ValueError("seat is out of range")', []),
    ],
)
def test_untranslated_literal_is_detected(source, expected):
    assert [node.value for node in iter_untranslated_strings(ast.parse(source))] == expected
