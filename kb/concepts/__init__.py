"""What words and names mean: the synsets of WordNet and the categories of NELL."""
