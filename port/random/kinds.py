"""R's kinds of generator, of which only the default is ported."""

UNIFORM_KINDS = ["Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper", "Mersenne-Twister"]
UNIFORM_KINDS += ["Knuth-TAOCP", "user-supplied", "Knuth-TAOCP-2002", "L'Ecuyer-CMRG"]
NORMAL_KINDS = ["Buggy Kinderman-Ramage", "Ahrens-Dieter", "Box-Muller", "user-supplied"]
NORMAL_KINDS += ["Inversion", "Kinderman-Ramage"]
PORTED = {"Mersenne-Twister", "Inversion"}


def kinds_lacking(code: float) -> str | None:
    """Name the kinds that the first entry of a `.Random.seed` selects, if any is not ported."""
    uniform = code % 100
    normal = code // 100 % 100
    if code == 0:  # R has drawn nothing
        return None
    if uniform not in range(len(UNIFORM_KINDS)) or normal not in range(len(NORMAL_KINDS)):
        return None
    names = [UNIFORM_KINDS[int(uniform)], NORMAL_KINDS[int(normal)]]
    lacking = " and ".join(name for name in names if name not in PORTED)
    if not lacking:
        return None
    return (
        f"R draws by {lacking}, but RRandom has only R's default generator. "
        'Select that in R, with RNGkind("Mersenne-Twister", "Inversion").'
    )
