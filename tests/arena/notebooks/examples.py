"""Notebooks for students to hand in."""

import json


def code(source):
    return {"cell_type": "code", "source": source.splitlines(True), "outputs": []}


def notebook(*cells):
    words = {"cell_type": "markdown", "source": ["def bot(view): return 'markdown'"]}
    return json.dumps({"cells": [words, *map(code, cells)], "nbformat": 4})
