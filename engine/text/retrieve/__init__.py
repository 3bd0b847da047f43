"""The recurrent path retriever at work: a beam search over the link graph."""
