"""Writes random point functions. A seed always gives the same one.

Each has the parameters (In a, In b, In c, Out v, InOut w, Point p, int n, unsigned m), and names its accessors without
`amr::`, so that one text serves the product and the stand-ins of plain.hpp. It reads within 4 points, in a way that
the manual says amrcc can bound, and has no undefined behaviour if signed integers wrap.
"""
import random
from dataclasses import dataclass, field, replace

SCALARS = ["float", "double", "std::int32_t", "std::int64_t"]
INTEGERS = ["int", "int", "int", "unsigned", "long", "std::size_t", "short", "signed char", "unsigned char"]
REACH = 4

PRELUDE = """
struct Base { int first = 1; };
struct Pair : Base {
  int second = first - 2;
  int both() const { return first + second; }
  void flip() { first = std::exchange(second, first); }
  Pair& operator+=(int k) { first += k, second -= k; return *this; }
  friend Pair operator-(Pair pair) { return {{-pair.first}, -pair.second}; }
};
template <class View>
struct Held { View view; int step; auto moved() const { return view.shifted_along(0, step); } };
template <class T> T& either(bool first, T& x, T& y) { return first ? x : y; }
constexpr int table[2][4] = {{0, 1, -1, 1}, {-1, -1, 0, 0}};
"""


@dataclass(frozen=True)
class Element:
    scalar: str
    components: int  # 0 for a plain number

    def __str__(self):
        return f"std::array<{self.scalar}, {self.components}>" if self.components else self.scalar


@dataclass(frozen=True)
class View:
    """An expression for an In, which may still be shifted by `room` along each axis."""
    text: str
    element: Element
    room: int


@dataclass
class Scope:
    views: list
    constants: list  # integers that cannot be assigned
    integers: list = field(default_factory=list)  # lvalues
    ints: list = field(default_factory=list)  # those of them whose type is int
    reals: list = field(default_factory=list)
    leave: str = ""  # the statement that returns early
    loops: int = 0
    writes: bool = False
    in_closure: bool = False

    def inner(self, **changes):
        lists = {name: list(value) for name, value in vars(self).items() if isinstance(value, list)}
        return replace(self, **{**lists, **changes})


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seed = seed
        self.name = f"k{seed}"
        self.dimensions = self.pick(2, 3)
        self.elements = [Element(self.pick(*SCALARS), self.pick(0, 0, 2, 3)) for _ in "abcvw"]
        self.real = self.pick("float", "double")
        self.sums = self.chance(0.25)
        self.states_reach = self.chance(0.15)
        self.names = 0
        # With few reads, a footprint cannot hide one that is missed.
        self.reads_left = self.pick(3, 5, 8, 16)
        self.helpers = []
        self.text = self.function()

    def pick(self, *choices):
        return self.random.choice(choices)

    def one_of(self, *makers):
        return self.pick(*makers)()

    def chance(self, probability):
        return self.random.random() < probability

    def number(self, least, greatest):
        return self.random.randint(least, greatest)

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def integer(self, scope, depth=2):
        if depth == 0 or self.chance(0.25):
            if scope.integers and self.chance(0.6):
                return self.pick(*scope.integers)
            if self.chance(0.4):
                return self.pick(*scope.constants)
            return self.pick(*[f"({self.number(-4, 5)})"] * 6, "3U", "255", "2147483647", "4294967295U", "(-129L)")

        def part():
            return self.integer(scope, depth - 1)
        return self.one_of(
            lambda: f"({part()} {self.pick(*'++--*&|^')} {part()})",
            lambda: f"({part()} {self.pick(*'+-')} {part()})",
            lambda: f"({part()} {self.pick(*'/%')} {self.pick('2', '3', '-3', '5U', f'(({part()} & 3) + 1)')})",
            lambda: f"({part()} {self.pick('<<', '>>')} {self.pick('1', '2', '31', f'({part()} & 3)')})",
            lambda: f"({self.pick(*'-~!')}{part()})",
            lambda: f"static_cast<{self.pick(*INTEGERS, 'bool')}>({part()})",
            lambda: f"({self.condition(scope, depth - 1)} ? {part()} : {part()})",
            lambda: f"std::{self.pick('min', 'max')}<{self.pick(*INTEGERS)}>({part()}, {part()})",
            lambda: f"std::abs(static_cast<short>({part()}))",
            lambda: f"static_cast<int>({self.sign(scope)} {self.pick(*'+-*/')} {self.pick('0.5', '1.5F', '-0.3', 2)})",
            lambda: self.offset(scope, 2, depth - 1))

    def sign(self, scope):
        value = self.value(scope, 0)
        return self.pick(f"std::copysign({self.real}({self.pick(1, 1, 1.5, -1)}), {value})",
                         f"({value} > 0 ? 1.0 : -1.0)")

    def condition(self, scope, depth=1):
        relation = self.pick("<", "<=", ">", ">=", "==", "!=")
        kinds = [lambda: f"({self.integer(scope, 0)} {relation} {self.integer(scope, depth)})",
                 lambda: f"({self.value(scope, 0)} {relation} {self.number(-2, 2)})",
                 lambda: f"((m >> {self.number(0, 20)}) & 1)"]
        if depth > 0:
            kinds += [lambda: f"(!{self.condition(scope, depth - 1)})",
                      lambda: f"({self.condition(scope, 0)} {self.pick('&&', '||')} {self.condition(scope, 0)})"]
        return self.one_of(*kinds)

    def offset(self, scope, room, depth=2):
        """An int whose magnitude is at most `room`."""
        def constant():
            return f"({self.number(-room, room)})"

        def source():
            return self.integer(scope, depth)
        if room == 0 or self.chance(0.15):
            return constant()
        lower, upper = self.number(-room, 0), self.number(0, room)
        kinds = [lambda: f"static_cast<int>({source()} % {room + 1})",
                 lambda: f"std::clamp<int>({source()}, {lower}, {upper})",
                 lambda: f"std::max(std::min<int>({source()}, {upper}), {lower})"] * 3
        kinds += [lambda: f"({self.condition(scope, min(depth, 1))} ? {constant()} : {constant()})",
                  lambda: f"static_cast<int>(0U - ({source()} & 1U))",
                  lambda: f"static_cast<int>({self.sign(scope)})",
                  lambda: f"table[{source()} & 1][static_cast<unsigned>({source()}) % 4]"]
        if room >= 2:
            kinds += [lambda: f"(static_cast<int>({source()} & 3) - 2)",
                      lambda: f"(static_cast<signed char>({source()}) >> 6)",
                      lambda: f"({self.offset(scope, 1, 0)} {self.pick(*'+-')} {self.offset(scope, room - 1, 0)})"]
        if self.states_reach:
            kinds += [lambda: f"(std::popcount(static_cast<unsigned>({source()})) & 1)"]
        return self.one_of(*kinds)

    def index(self, scope, count):
        if self.chance(0.6):
            return str(self.number(0, count - 1))
        return f"static_cast<unsigned>({self.integer(scope, 1)}) % {count}"

    def step(self, scope, room, along, plain, given=None):
        """The call of one of two methods that step by at most `room`, or by `given` along one axis."""
        distance = given or self.offset(scope, room)
        if self.chance(0.35):
            return f"{along}({self.index(scope, self.dimensions)}, {distance})"
        offsets = [self.offset(scope, room) if self.chance(0.25) else "0" for _ in range(self.dimensions)]
        offsets[self.number(0, self.dimensions - 1)] = distance
        return f"{plain}({', '.join(offsets)})"

    def read(self, scope, view=None, given=None):
        self.reads_left -= 1
        view = view or self.pick(*scope.views)
        text = view.text + self.step(scope, view.room, ".along", "", given)
        if view.element.components:
            if self.chance(0.15):
                text = f"static_cast<{view.element}>({text})"
            text += f"[{self.index(scope, view.element.components)}]"
        return f"static_cast<{self.real}>({text})"

    def value(self, scope, depth=2):
        if depth == 0:
            if self.reads_left > 0 and self.chance(0.3):
                return self.read(scope)
            return self.pick(*scope.reals)

        def part():
            return self.value(scope, depth - 1)
        return self.one_of(
            lambda: f"({part()} {self.pick(*'+-')} {part()})",
            lambda: f"({part()} * {self.real}({self.pick(0.5, -0.75, 0.3)}))",
            lambda: f"({self.condition(scope)} ? {part()} : {part()})",
            lambda: f"std::{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"std::sqrt(std::abs({part()}))",
            lambda: f"static_cast<{self.real}>(static_cast<short>({self.integer(scope)}))",
            *[lambda: self.read(scope)] * (4 if self.reads_left > 0 else 0))

    def declaration(self, scope):
        name = self.fresh("x")

        def add(text, *lvalues, are_ints=True):
            scope.integers += lvalues
            scope.ints += lvalues if are_ints else []
            return text

        def whole():
            return f"static_cast<int>({self.integer(scope)})"

        def an_int():
            return self.pick(*scope.ints)
        kind = self.pick(*INTEGERS)
        return self.one_of(
            lambda: add(f"{kind} {name} = {self.integer(scope)};", name, are_ints=kind == "int"),
            lambda: add(f"{kind} {name} = {self.number(-2, 3)};", name, are_ints=kind == "int"),
            lambda: add(f"int& {name} = {an_int()};", name),
            lambda: add(f"int& {name} = either({self.condition(scope)}, {an_int()}, {an_int()});", name),
            lambda: add(f"int* {name} = &{an_int()}; if {self.condition(scope)} {name} = &{an_int()};", f"(*{name})"),
            lambda: add(f"{self.pick(f'int {name}[3]', f'std::array<int, 3> {name}')} = {{{whole()}, {whole()}}};",
                        f"{name}[0]", f"{name}[m % 3]", f"{name}[{self.number(1, 2)}]"),
            lambda: add(f"Pair {name}{{{{{whole()}}}}}; "
                        + self.pick(f"{name}.flip();", f"{name} += {whole()};", f"{name} = -{name};"),
                        f"{name}.first", f"{name}.second"),
            lambda: add(f"auto{self.pick('', '&&')} [{name}, {name}b] = std::pair({whole()}, {whole()});",
                        name, f"{name}b"),
            lambda: self.reference_to_extreme(scope, name),
            lambda: self.view(scope, name),
            lambda: self.closure(scope, name))

    def reference_to_extreme(self, scope, name):
        call = f"std::{self.pick('min', 'max')}({self.pick(*scope.ints)}, {self.pick(*scope.ints)})"
        scope.constants += [name] * 3
        return f"const int& {name} = {call};"

    def view(self, scope, name):
        view = self.pick(*scope.views)
        used = self.number(0, min(view.room, 2))

        def moved():
            return view.text + self.step(scope, used, ".shifted_along", ".shifted")
        text, access = self.one_of(
            lambda: (f"const auto{self.pick('', '&')} {name} = {moved()};", name),
            lambda: (f"auto {name} = {view.text}; if {self.condition(scope)} {name} = {moved()};", name),
            lambda: (f"const std::array {name}{{{moved()}, {moved()}}};", f"{name}[{self.pick(0, 1, 'm & 1')}]"),
            lambda: (f"const Held<{self.accessor('In', view.element)}> {name}{{{view.text}, "
                     f"{self.offset(scope, used)}}};", f"{name}.moved()"))
        scope.views += [View(access, view.element, view.room - used)] * 2
        return text

    def closure(self, scope, name):
        """It is called after a change to what it may have captured."""
        inner = scope.inner(leave="return total;", loops=0, writes=False, in_closure=True)
        inner.constants += [f"{name}k"] * 2
        body = self.block(inner, 0)
        return (f"auto {name} = [{self.pick(*'&=')}]({self.pick('auto', 'int')} {name}k) mutable {{ {body} "
                f"return total + {self.value(inner, 1)}; }}; {self.assignment(scope)} "
                f"{{ const auto result = {name}(+{self.integer(scope)}); total += result; }}")

    def assignment(self, scope):
        target, first, second = self.pick(*scope.integers), self.pick(*scope.ints), self.pick(*scope.ints)
        # A store of bytes makes amrcc forget a whole object, and a closure may hold accessors.
        punned = first if scope.in_closure else f"*reinterpret_cast<unsigned char*>(&{first})"
        return self.one_of(
            lambda: f"{target} {self.pick('=', '=', '+=', '-=', '*=', '&=', '|=', '^=')} {self.integer(scope)};",
            lambda: f"{target} {self.pick('=', '+=', '-=')} {self.number(-2, 3)};",
            lambda: f"{target} {self.pick('/=', '%=', '>>=', '<<=')} {self.number(1, 3)};",
            lambda: self.pick(f"++{target};", f"{target}--;"),
            lambda: self.pick(f"std::swap({first}, {second});", f"std::memmove(&{first}, &{second}, sizeof(int));",
                              f"std::copy_n(table[1] + {self.number(0, 3)}, 1, &{first});",
                              f"{punned} = {self.number(0, 2)};"))

    def guarded_read(self, scope):
        view, name = self.pick(*scope.views), self.fresh("g")
        lower, upper = self.number(-view.room, 0), self.number(0, view.room)
        use = f"total += {self.read(scope, view, name)};"
        return f"{{ const {self.pick('int', 'short')} {name} = {self.integer(scope)}; " + self.pick(
            f"if ({name} >= {lower} && {upper} >= {name}) {use}",
            f"if (!({name} < {lower} || {name} > {upper})) {use}",
            f"if ({name} > -99 && std::abs({name}) <= {upper}) {use}",
            f"switch ({name}) {{ case {lower}: case {upper + 1 if lower == upper else upper}: "
            f"if ({name} <= {upper}) {use} }}") + " }"

    def loop(self, scope, depth):
        name = self.fresh("i")
        inner = scope.inner(loops=scope.loops + 1)
        inner.constants += [name] * 4
        body = self.block(inner, depth - 1)
        first, turns = self.number(-2, 1), self.number(1, 4)
        end = self.pick(first + turns, first + turns, "n", f"std::min(n, {turns})")
        return self.pick(
            f"for (int {name} = {first}; {name} < {end}; ++{name}) {{ {body} }}",
            f"for (unsigned {name} = {turns}; {name}-- > 0;) {{ {body} }}",
            f"for (const int {name} : {self.pick('{-1, 2}', 'table[0]', 'std::array{n, 1}')}) {{ {body} }}",
            f"{{ int {name} = {first}; do {{ {body} }} while (++{name} < {end}); }}",
            f"{{ long {name} = {first}; while (true) {{ if ({name}++ >= {end}) break; {body} }} }}")

    def switch(self, scope, depth):
        labels = [f"case {label}" for label in self.random.sample(range(-1, 4), 2)] + self.pick([], ["default"])
        self.random.shuffle(labels)
        cases = [f"{label}: {{ {self.block(scope.inner(), depth - 1)} }} {self.pick('break;', 'break;', '')}"
                 for label in labels]
        return f"switch (static_cast<int>({self.integer(scope, 1)})) {{ {' '.join(cases)} }}"

    def helper_call(self, scope):
        view, name = self.pick(*scope.views), self.fresh("helper")
        inner = Scope([View("u", view.element, view.room)], ["n", "m", "j", "J"], ["k", "l"], ["k", "l"], ["total"],
                      "return total;")
        accessor = self.pick("auto", "const auto&", self.accessor("In", view.element))
        self.helpers.append(f"template <int J> {self.real} {name}({accessor} u, int& k, int{self.pick('', '&')} l, "
                            f"{self.real} total, int n, unsigned m, int j = {self.number(-2, 2)}) {{\n"
                            f"{self.block(inner, 1)}\nreturn total + {self.value(inner, 1)};\n}}")
        last = self.pick("", f", {self.number(-2, 2)}")
        return (f"total = {name}<{self.number(-2, 2)}>({view.text}, {self.pick(*scope.ints)}, "
                f"{self.pick(*scope.ints)}, total, n, m{last});")

    def store(self, scope):
        name, element = self.pick(*zip("vw", self.elements[3:]))
        target = f"{name}()" + (f"[{self.index(scope, element.components)}]" if element.components else "")
        value = "total" if element.scalar in SCALARS[:2] else "static_cast<long>(std::fmod(total, 64) * 4096)"
        assign = self.pick("=", "+=") if name == "w" else "="
        return self.pick(f"{target} {assign} {value};", f"{{ auto& place = {target}; place {assign} {value}; }}")

    def statement(self, scope, depth):
        kinds = [lambda: self.declaration(scope), lambda: self.assignment(scope)] * 3 if depth >= 0 else []
        kinds += [lambda: self.assignment(scope), lambda: f"total += {self.value(scope)};"]
        if self.reads_left > 0:
            kinds += [lambda: self.guarded_read(scope)]
        if scope.writes:
            kinds += [lambda: self.store(scope)]
        if scope.loops > 0:
            kinds += [lambda: f"if {self.condition(scope)} {self.pick('break', 'continue')};"]
        if self.chance(0.3):
            kinds += [lambda: f"if ({self.condition(scope)} && (m & 48) == 0) {scope.leave}"]
        if depth > 0:
            kinds += [lambda: f"if {self.condition(scope)} {{ {self.block(scope.inner(), depth - 1)} }}"
                      + self.pick("", f" else {{ {self.assignment(scope)} }}"),
                      lambda: self.switch(scope, depth), lambda: self.loop(scope, depth),
                      lambda: self.loop(scope, depth)]
        if depth > 1:
            kinds += [lambda: self.helper_call(scope)] * 2
        return self.one_of(*kinds)

    def block(self, scope, depth):
        return "\n".join(self.statement(scope, depth) for _ in range(self.number(1, 2)))

    def accessor(self, kind, element):
        return f"{kind}<{element}, {self.dimensions}>"

    def function(self):
        result = "static_cast<std::int64_t>(std::fmod(total, 64) * 4096)" if self.sums else ""
        scope = Scope([View(name, element, REACH) for name, element in zip("abc", self.elements)],
                      ["n", "m", "p.index(0)", "p.level()"], ["k", "l"], ["k", "l"], ["total"], f"return {result};",
                      writes=True)
        own = "w()" + (f"[{self.number(0, self.elements[4].components - 1)}]" if self.elements[4].components else "")
        lines = [f"int k = {self.number(-2, 2)}, l = {self.pick('n', 0, 1)};",
                 f"{self.real} total = {self.pick(own, 'n - 1')};"]
        lines += [self.statement(scope, 2) for _ in range(self.number(3, 7))]
        lines += [f"total += {self.read(scope)};" for _ in range(2)]
        lines += [self.store(scope), self.store(scope), scope.leave]
        parameters = [f"{self.accessor(kind, element)} {name}"
                      for kind, element, name in zip(["In", "In", "In", "Out", "InOut"], self.elements, "abcvw")]
        attributes = ("amr::sum" if self.sums else "amr::kernel") + (f", amr::reach({REACH})" * self.states_reach)
        head = (f"[[{attributes}]] {'std::int64_t' if self.sums else 'void'} run({', '.join(parameters)}, "
                f"Point<{self.dimensions}> p, int n, unsigned m) {{")
        return "\n".join([f"namespace {self.name} {{", *self.helpers, head, *lines, "}", "}"]) + "\n"
