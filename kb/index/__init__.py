"""The on-disk index: a manifest that names one immutable generation of each store."""
