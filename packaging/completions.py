"""Writes completions for bash, zsh and fish from what `skep --help` and its subcommands print."""

import re
import shlex
import subprocess
from dataclasses import dataclass

# An entry's help starts in this column, on its own line or the next.
HELP_COLUMN = 30
PATHS = {"FILE", "DIRECTORY"}


@dataclass
class Option:
    names: list[str]
    value: str  # Empty for a flag.
    choices: list[str]
    help: str


@dataclass
class Command:
    words: list[str]
    options: list[Option]
    subcommands: dict[str, str]
    takes_file: bool

    @property
    def path(self):
        return " ".join(["skep", *self.words])


def entries(text, heading):
    """Yields the left side and the help of each entry under a heading."""
    section = re.search(rf"^{heading}:\n((?: .*\n)+)", text, re.MULTILINE)
    for entry in re.split(r"\n(?= {1,12}\S)", section[1]) if section else []:
        first, _, rest = entry.partition("\n")
        split = HELP_COLUMN if first[HELP_COLUMN - 1 : HELP_COLUMN] == " " else len(first)
        if rest and first.endswith(" "):
            split = len(first)
        yield first[:split].strip(), " ".join(f"{first[split:]} {rest}".split())


def option_of(left, help_text):
    words = re.split(r" (?:Excludes:|Needs:|REQUIRED)", left)[0].split()
    names = [word.rstrip(",") for word in words if word.startswith("-")]
    value = next((word for word in words if not word.startswith("-")), "")
    choices = re.search(r"\{(.*)\}", value)
    return Option(names, value.split(":")[0], choices[1].split(",") if choices else [], help_text)


def commands(program, words=()):
    text = subprocess.check_output([program, *words, "--help"], text=True)
    command = Command(
        list(words),
        [option_of(*entry) for entry in entries(text, "OPTIONS")],
        dict(entries(text, "SUBCOMMANDS")),
        any(left.startswith("file ") for left, _ in entries(text, "POSITIONALS")),
    )
    if not command.options:
        raise SystemExit(f"cannot read the help of {command.path}")
    yield command
    for name in command.subcommands:
        yield from commands(program, [*words, name])


def bash(all_commands):
    paths = "|".join(shlex.quote(command.path) for command in all_commands[1:])
    cases = []
    for command in all_commands:
        path = shlex.quote(command.path)
        for option in (option for option in command.options if option.value):
            pattern = "|".join(f"{path}:{name}" for name in option.names)
            action = f"words='{' '.join(option.choices)}'"
            cases.append(f"{pattern}) {'files=1' if option.value in PATHS else action} ;;")
        names = " ".join(name for option in command.options for name in option.names)
        plain = "files=1" if command.takes_file else f"words='{' '.join(command.subcommands)}'"
        cases.append(f"{path}:*) if [[ $2 == -* ]]; then words='{names}'; else {plain}; fi ;;")
    lines = "\n    ".join(cases)
    return f"""\
_skep() {{
  local command=skep word words='' files=''
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {paths}) command+=" $word" ;; esac
  done
  case $command:$3 in
    {lines}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
  [[ -z $files ]] || compopt -o default
}}
complete -F _skep skep
"""


def zsh_function(command):
    name = "_" + command.path.replace(" ", "_")
    specifications = []
    for option in command.options:
        action = f"({' '.join(option.choices)})" if option.choices else " "
        action = "_files" if option.value in PATHS else action
        value = f":{option.value}:{action}" if option.value else ""
        help_text = re.sub(r"[][\\]", r"\\\g<0>", option.help)
        specifications += [f"*{flag}[{help_text}]{value}" for flag in option.names]
    if command.subcommands:
        specifications += ["1:command:->command", "*::argument:->argument"]
    else:
        specifications.append("*:file:_files" if command.takes_file else "*:name: ")
    lines = [f"{name}() {{", "  local context state state_descr line", "  local -A opt_args"]
    lines.append(" \\\n    ".join(["  _arguments", *map(shlex.quote, specifications)]))
    if command.subcommands:
        listed = shlex.join(f"{word}:{text}" for word, text in command.subcommands.items())
        lines += [
            f"  local -a subcommands=({listed})",
            "  case $state in",
            "    command) _describe command subcommands ;;",
            f"    argument) (( $+functions[{name}_$line[1]] )) && {name}_$line[1] ;;",
            "  esac",
        ]
    return "\n".join([*lines, "}\n"])


def zsh(all_commands):
    return "\n".join(["#compdef skep\n", *map(zsh_function, all_commands), '_skep "$@"\n'])


def fish_lines(command):
    tests = [f"__fish_seen_subcommand_from {word}" for word in command.words]
    if command.subcommands:
        tests.append(f"not __fish_seen_subcommand_from {' '.join(command.subcommands)}")
    start = ["complete", "-c", "skep", "-n", "; and ".join(tests)]
    if command.takes_file:
        yield [*start, "-F"]
    for word, text in command.subcommands.items():
        yield [*start, "-a", word, "-d", text]
    for option in command.options:
        line = [*start, "-d", option.help]
        for name in option.names:
            line += ["-l" if name.startswith("--") else "-s", name.lstrip("-")]
        if option.value:
            line += ["-r", "-F"] if option.value in PATHS else ["-x"]
        yield line + (["-a", " ".join(option.choices)] if option.choices else [])


def fish(all_commands):
    lines = [shlex.join(line) for command in all_commands for line in fish_lines(command)]
    return "\n".join(["complete -c skep -f", *lines, ""])


def write_completions(program, share):
    all_commands = list(commands(program))
    for path, script in (
        ("bash-completion/completions/skep", bash),
        ("zsh/site-functions/_skep", zsh),
        ("fish/vendor_completions.d/skep.fish", fish),
    ):
        (share / path).parent.mkdir(parents=True)
        (share / path).write_text(script(all_commands))
