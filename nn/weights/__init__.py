"""The trained adapters and heads, one safetensors file for each network."""
