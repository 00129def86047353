"""What the checker says of a text, for tests to compare."""

import symfc


def verdicts(text, **options):
    return [step.verdict for step in symfc.verify(text=text, **options).steps]
