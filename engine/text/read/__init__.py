"""System 1 at work: the spans, hops and verdicts that one reading gives."""
