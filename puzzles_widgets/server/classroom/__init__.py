"""The teacher's page, and what it adds to the pupils'. It is served only with `--records`.

Workers make its reports, so nothing is imported here.
"""
