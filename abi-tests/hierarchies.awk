# Writes a seeded C++ file of class hierarchies: multiple, virtual and repeated bases, abstract
# classes, covariant returns and deleted functions. With -DNO_ROOTS it leaves the first classes of
# each hierarchy to another module.
#
#     awk -v first=SEED -v count=N -f hierarchies.awk

# Park and Miller's generator, since rand() differs from one awk to the next.
function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 16) % limit
}

function chance(percent) { return below(100) < percent }

function name_of(c) { return sprintf("H%04dx%d", seed % 10000, c) }

function choose_bases(c,    wanted, b, list, taken) {
    split("", taken)
    split("", must_override)
    for (wanted = c ? below(4) : 0; wanted > 0; wanted--) {
        if ((b = below(c)) in taken)
            continue
        taken[b]
        list = list (list ? ", " : " : ") (chance(virtual_share) ? "virtual " : "") name_of(b)
        inherit(c, b)
    }
    return list
}

# A function that comes by two paths, and was overridden on either, may have no final overrider.
function inherit(c, b,    f) {
    for (f = 0; f < FUNCTIONS; f++) {
        if (!((b, f) in overridden))
            continue
        if ((c, f) in overridden && (overridden[c, f] || overridden[b, f]))
            must_override[f]
        overridden[c, f] = overridden[c, f] || overridden[b, f]
        if (level[b, f] > level[c, f])
            level[c, f] = level[b, f]
    }
}

function declare(c, f,    result, is_inherited) {
    is_inherited = (c, f) in overridden
    overridden[c, f] = is_inherited
    if (f >= PLAIN_FUNCTIONS && level[c, f] < 2 && chance(50))
        level[c, f]++
    result = f < PLAIN_FUNCTIONS ? "void " : "Result" (level[c, f] + 0) " *"
    if (chance(12))
        return "virtual " result "f" f "() = 0; "
    bodies = bodies result name_of(c) "::f" f "() { sink = " ++serial ";" \
        (f < PLAIN_FUNCTIONS ? "" : " return (Result" (level[c, f] + 0) " *)escape;") " }\n"
    return "virtual " result "f" f "(); "
}

function write_class(c,    name, text, f, destructor, eagerness) {
    name = name_of(c)
    text = "struct " name choose_bases(c) " { " name "(); "
    bodies = name "::" name "() { escape = this; }\n"
    destructor = chance(30) ? below(FUNCTIONS + 1) : -1
    eagerness = chance(15) ? 0 : 25
    for (f = 0; f <= FUNCTIONS; f++) {
        if (f == destructor) {
            text = text "virtual ~" name "(); "
            bodies = bodies name "::~" name "() { escape = this; sink = " ++serial "; }\n"
        }
        if (f < FUNCTIONS && (f in must_override || chance(eagerness)))
            text = text declare(c, f)
    }
    if (chance(5))
        text = text "virtual void gone" c "() = delete; "
    print text (chance(35) ? "" : chance(5) ? "char data[6000]; " : "long data; ") "};"
    printf "%s", c < ROOTS ? "#ifndef NO_ROOTS\n" bodies "#endif\n" : bodies
}

BEGIN {
    CLASSES = 8; ROOTS = 3; FUNCTIONS = 7; PLAIN_FUNCTIONS = 5
    print "static volatile int sink;\nstatic void *volatile escape;"
    print "struct Result0 { long a; };\nstruct Padding { long b; };"
    print "struct Result1 : Padding, Result0 {};\nstruct Result2 : virtual Result1 {};"
    for (seed = first; seed < first + count; seed++) {
        state = seed * 7919 + 1
        below(2); below(2)
        virtual_share = 25 * below(4)
        split("", overridden)
        split("", level)
        for (c = 0; c < CLASSES; c++)
            write_class(c)
    }
}
