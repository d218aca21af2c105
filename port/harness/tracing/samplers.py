"""The random draws that a watched run counts."""

DRAW_NAMES = ("uniform", "normal", "sampled value", "other random number")
OTHER_SAMPLERS = ["rexp", "rgamma", "rbeta", "rchisq", "rt", "rf", "rlnorm", "rweibull", "rlogis"]
OTHER_SAMPLERS += ["rcauchy", "rbinom", "rpois", "rgeom", "rnbinom", "rhyper", "rmultinom"]
