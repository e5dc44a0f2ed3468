"""Exported pages, which run the widgets in the browser under Pyodide.

At export:

- `_command` and `_export` take the request and make the page, and `_destination` writes it.
- `_lesson` turns the widgets into data, and `_own_code` finds the teacher's files that they need.
- `_runtime` packs Pyodide and the widget libraries, and `_notices` gathers their licences.

In the page, `_worker` is the kernel, and `static/page.js` the front end.
"""
