"""Triage: is the data sound, which labels look wrong, which method suits it, and would more data help?"""
