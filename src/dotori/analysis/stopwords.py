"""English function words. They are indexed, so phrases find them, but weigh little in a query."""

ENGLISH = frozenset(
    """
    a an the this that these those some any each every either neither such other another
    i me my we our you your he him his she her it its they them their there here
    what which who whom whose when where why how whether
    am is are was were be been being do does did doing have has had having
    can could may might must shall should will would
    about above after against among as at before below between by during for from in into of
    on onto over through to under until upon with within
    and but or nor if so than then because while although though also too very just not no
    """.split()  # noqa: SIM905
)
