"""An index that lives in OpenSearch, for several servers to share."""
