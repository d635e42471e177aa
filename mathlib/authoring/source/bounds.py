"""The words that make a number a bound."""

OR_EQUAL = r"(?: or equal to)?"
BELOW = (
    rf"(?:less|fewer|lower|smaller|shorter|closer|nearer) than{OR_EQUAL}|below|under|beneath|within"
    r"|short of"
)
ABOVE = (
    rf"(?:more|greater|higher|larger|bigger|longer|farther|further) than{OR_EQUAL}|above|over|beyond"
    r"|exceed(?:s|ed|ing)?|in excess of|upwards? of|tops"
)
