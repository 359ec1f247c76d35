# awk -v first=SEED -v last=SEED -f edits.awk: for each seed, a random hierarchy in the namespace
# hSEED and one random edit of it. It writes
#   old.cc, new.cc  the library, before and after
#   program.cc      built against the old one; prints each seed for which a call went astray
#   edits           SEED KIND on each line
# Every function returns its own number, so that the caller can tell which it reached.

# The same numbers in every awk.
function random(bound) { state = state * 16807 % 2147483647; return int(state / 7) % bound }

function is_ancestor(a, c,    i) {
    for (i = 1; i <= base_count[c]; i++)
        if (base[c, i] == a || is_ancestor(a, base[c, i])) return 1
    return 0
}
function is_within(a, c) { return a == c || is_ancestor(a, c) }

# Two bases may share only virtual ones, so that no conversion is ambiguous.
function go_together(a, b,    c) {
    if (is_within(a, b) || is_within(b, a)) return 0
    for (c = 1; c <= classes; c++)
        if (is_within(c, a) && is_within(c, b) && !is_virtual[c]) return 0
    return 1
}

function add_method(c, at,    i) {
    for (i = ++own_count[c]; i > at; i--) own[c, i] = own[c, i - 1]
    own[c, at] = ++methods
    owner[methods] = c
}

function add_class(    c, other, i, m) {
    c = ++classes
    base_count[c] = own_count[c] = is_abstract[c] = 0
    is_virtual[c] = random(4) == 0
    data[c] = random(3)
    if (c > 1 && random(5)) {
        base[c, ++base_count[c]] = 1 + random(c - 1)
        other = 1 + random(c - 1)
        if (go_together(base[c, 1], other)) base[c, ++base_count[c]] = other
    }
    for (m = 1; m <= methods; m++) overrides[c, m] = is_ancestor(owner[m], c) && random(4) == 0
    for (i = 1 + random(3); i > 0; i--) add_method(c, own_count[c] + 1)
}

function has_heir(a,    c) {
    for (c = 1; c <= classes; c++) if (is_ancestor(a, c)) return 1
    return 0
}

function must_override(c, m) {
    if (!is_ancestor(owner[m], c)) return 0
    if (base_count[c] == 2 && is_within(owner[m], base[c, 1]) && is_within(owner[m], base[c, 2])) return 1
    return is_pure[m] && (base[c, 1] == owner[m] || (base_count[c] == 2 && base[c, 2] == owner[m]))
}

function make_hierarchy(    c, m) {
    classes = methods = body = 0
    split("", overrides); split("", is_pure)
    for (c = 3 + random(4); c > 0; c--) add_class()
    for (m = 1; m <= methods; m++)
        if (has_heir(owner[m]) && random(4) == 0) is_pure[m] = is_abstract[owner[m]] = 1
    # Stripping can take the name of an inline function. Two such could change places unseen.
    inlined = 1 + random(methods)
}

# Whether an override of m in c takes over a slot, and adds none.
function shares_table(c, m) {
    return c == owner[m] || (base_count[c] == 1 && !is_virtual[base[c, 1]] && shares_table(base[c, 1], m))
}

# Gives the kind of edit, or "" if the one it chose does not apply.
function try_edit(    kind, c, i, j, m) {
    kind = random(12); c = 1 + random(classes); m = 1 + random(methods)
    i = 1 + random(own_count[c]); j = 1 + random(own_count[c])
    if (kind <= 1 && i != j) { m = own[c, i]; own[c, i] = own[c, j]; own[c, j] = m; return "swap" }
    if (kind == 2) { add_method(c, i); return "insert" }
    if (kind == 3) { add_method(c, own_count[c] + 1); return "append" }
    if (kind == 4) {
        owner[own[c, i]] = 0
        for (own_count[c]--; i <= own_count[c]; i++) own[c, i] = own[c, i + 1]
        return "remove"
    }
    if (kind == 5 && is_ancestor(owner[m], c) && !overrides[c, m] && !must_override(c, m)) {
        overrides[c, m] = 1
        return shares_table(c, m) ? "override" : "override-elsewhere"
    }
    if (kind == 6 && overrides[c, m] && !must_override(c, m)) { overrides[c, m] = 0; return "inherit" }
    if (kind == 7) { add_class(); return "class" }
    if (kind == 8) { body = 1; return "body" }
    if (kind == 9 && base_count[c] == 2) { i = base[c, 1]; base[c, 1] = base[c, 2]; base[c, 2] = i; return "bases" }
    if (kind == 10 && !is_virtual[c] && has_heir(c)) { is_virtual[c] = 1; return "virtual" }
    if (kind == 11) { data[c] += 2; return "data" }
    return ""
}

function ending(m) { return is_pure[m] ? " = 0;" : m == inlined ? " { return " m "; }" : ";" }

function declare(c, file,    i, m, text) {
    for (i = 1; i <= base_count[c]; i++)
        text = text (i == 1 ? " : " : ", ") (is_virtual[base[c, i]] ? "virtual C" : "C") base[c, i]
    print "struct C" c text " { virtual ~C" c "();" >file
    for (i = 1; i <= data[c]; i++) print "  long d" c "_" i ";" >file
    for (i = 1; i <= own_count[c]; i++)
        print "  virtual int m" own[c, i] "()" ending(own[c, i]) >file
    for (m = 1; m <= methods; m++)
        if (defines(c, m) && owner[m] != c) print "  int m" m "() override;" >file
    print "};" >file
}

function defines(c, m) {
    if (owner[m] == c) return !is_pure[m]
    return owner[m] && is_ancestor(owner[m], c) && (overrides[c, m] || must_override(c, m))
}

# An expression that is true if every function of the object p, a c, answers with its number.
function all_answer(c,    a, m, text) {
    for (a = 1; a <= classes; a++)
        for (m = 1; m <= methods && is_within(a, c); m++)
            if (owner[m] && is_within(owner[m], a)) text = text "((C" a " *)p)->m" m "() % 100 == " m " && "
    return text "true"
}

function write_library(file,    c, m) {
    print "namespace h" seed " {" >file
    for (c = 1; c <= classes; c++) declare(c, file)
    for (c = 1; c <= classes; c++) {
        print "C" c "::~C" c "() {}" >file
        for (m = 1; m <= methods; m++)
            if (defines(c, m) && (m != inlined || owner[m] != c)) print "int C" c "::m" m "() { return " m + 100 * body * c "; }" >file
        if (!is_abstract[c]) print "C" c " *make" c "() { return new C" c "; }" >file
        print "bool calls" c "(C" c " *p) { return " all_answer(c) "; }" >file
    }
    print "}" >file
}

# The program calls the library's objects, and has the library call its own.
function write_program(file,    c, m, text) {
    print "namespace h" seed " {" >file
    for (c = 1; c <= classes; c++) declare(c, file)
    for (c = 1; c <= classes; c++) {
        print "C" c " *make" c "(); bool calls" c "(C" c " *); struct Mine" c " : C" c " {" >file
        for (m = 1; m <= methods; m++)
            if (owner[m] == c && is_pure[m]) print "  int m" m "() override { return " m "; }" >file
        print "};\nbool uses" c "(C" c " *p) { return " all_answer(c) "; }" >file
        text = text "calls" c "(new Mine" c ") && " (is_abstract[c] ? "" : "uses" c "(make" c "()) && ")
    }
    print "bool works() { return " text "true; }\n}" >file
    checks = checks "  check(" seed ", h" seed "::works);\n"
}

BEGIN {
    for (seed = first; seed <= last; seed++) {
        state = seed * 7919 + 1; random(1); random(1)
        make_hierarchy()
        write_library("old.cc"); write_program("program.cc")
        while ((kind = try_edit()) == "") continue
        write_library("new.cc")
        print seed, kind >"edits"
    }
    print "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n" \
        "static void check(int seed, bool (*works)()) {\n" \
        "  int status = 1;\n  if (!fork()) { alarm(20); _exit(!works()); }\n" \
        "  wait(&status);\n  if (status) printf(\"%d\\n\", seed);\n}\n" \
        "int main() {\n" checks "}" >"program.cc"
}
