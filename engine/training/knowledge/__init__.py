"""Trains KT-NET's layers."""
